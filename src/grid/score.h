// The exact energy and time of a program or plan, and where they go.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/json.h"
#include "grid/program.h"

namespace tandem::grid {

struct RegionShare {
  std::string name;
  std::int64_t words = 0;
  Uint128 accesses = 0;
  Cost cost;
};

/// A loop's cost includes that of the loops inside it.
struct LoopShare {
  std::string path;  // in the file
  std::string variable;
  std::uint64_t count = 0;
  std::size_t depth = 0;
  Cost cost;
};

/// The energy of all accesses to one tile's cells.
struct TileShare {
  Tile tile;
  Uint128 energy_fj = 0;
};

struct Score {
  Cost cost;
  Uint128 instructions = 0;  // after tape lowering

  Cost tape;                         // moving tape words, which is in no region or loop
  std::vector<RegionShare> regions;  // with `tape`, they sum to `cost`
  std::vector<LoopShare> loops;      // in file order; only those with at least 0.5% of the energy
  std::vector<TileShare> tiles;      // those that are used; they sum to the energy

  Json details = Json::object();  // the score object's further fields, which depend on the format
};

[[nodiscard]] double millijoules(const Cost& cost);
[[nodiscard]] double milliseconds(const Cost& cost);

/// The same for people: four significant digits or more, and no exponent.
[[nodiscard]] std::string in_millijoules(const Cost& cost);
[[nodiscard]] std::string in_milliseconds(const Cost& cost);

/// The score object, with `breakdown` for the tape, regions and loops.
[[nodiscard]] Json to_json(const Score& score);

/// Proves the program's initialisation and prices it. Throws InputError.
[[nodiscard]] Score score_program(const Program& program);

/// The same, given what prove_initialised() returned.
[[nodiscard]] Score score_program(const Program& program, std::int64_t initialised_words);

/// The cost alone, with no proof: for parts of programs.
[[nodiscard]] Cost cost_of(const Program& program);

}  // namespace tandem::grid

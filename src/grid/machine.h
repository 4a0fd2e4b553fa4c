// The grid's geometry, and what one access costs on an empty network.
#pragma once

#include <compare>
#include <cstdint>
#include <span>

#include "core/json.h"

namespace tandem::grid {

using Word = std::uint32_t;

inline constexpr int kColumns = 250;  // each has one input and one output port
inline constexpr int kRows = 125;
inline constexpr int kTiles = kColumns * kRows;
inline constexpr int kTileSide = 128;  // in cells, which is also the length of a link in hops
inline constexpr int kTileWords = 12'288;
inline constexpr int kPortHops = 64;

struct Tile {
  int i = 0;  // column
  int j = 0;  // row; the ports are under row 0
  auto operator<=>(const Tile&) const = default;
};

/// A position within a tile.
struct Cell {
  int u = 0;
  int v = 0;
  auto operator<=>(const Cell&) const = default;
};

struct Location {
  Tile tile;
  Cell cell;
  auto operator<=>(const Location&) const = default;
};

struct Cost {
  Uint128 energy_fj = 0;
  Uint128 cycles = 0;

  constexpr Cost& operator+=(const Cost& other) {
    energy_fj += other.energy_fj;
    cycles += other.cycles;
    return *this;
  }
  friend constexpr Cost operator+(Cost a, const Cost& b) { return a += b; }
  friend constexpr Cost operator*(const Cost& cost, Uint128 times) {
    return {.energy_fj = cost.energy_fj * times, .cycles = cost.cycles * times};
  }
  bool operator==(const Cost&) const = default;
};

constexpr int gap(int a, int b) { return a < b ? b - a : a - b; }

constexpr bool on_grid(Tile tile) {
  return tile.i >= 0 && tile.i < kColumns && tile.j >= 0 && tile.j < kRows;
}

/// Numbers the tiles row by row, from 0 up to kTiles.
constexpr int tile_number(Tile tile) { return (tile.j * kColumns) + tile.i; }

constexpr int links_between(Tile a, Tile b) { return gap(a.i, b.i) + gap(a.j, b.j); }

/// Hops between a cell and its own tile's processor: 32 to 128 for a data cell.
constexpr int distance(Cell cell) { return gap(cell.u, 64) + gap(cell.v, 63); }

/// False outside the tile and under the processor.
constexpr bool holds_data(Cell cell) {
  const bool inside = cell.u >= 0 && cell.u < kTileSide && cell.v >= 0 && cell.v < kTileSide;
  const bool under_processor = cell.u >= 32 && cell.u < 96 && cell.v >= 32 && cell.v < 96;
  return inside && !under_processor;
}

/// A tile's kTileWords data cells, cheapest first; ties go by u, then v. A cell's *rank* is its
/// place here.
[[nodiscard]] std::span<const Cell> cells_by_distance();

/// The energy of moving an address and a word between a processor and a cell `links` tiles away.
/// No data cell is near enough for the machine's floor of 50 fJ to apply.
constexpr int access_energy(int links, int hops) { return 2 * ((kTileSide * links) + hops); }

constexpr int read_cycles(int links) { return (2 * links) + 1; }
constexpr int write_cycles(int links) { return links == 0 ? 1 : links + 2; }

[[nodiscard]] Cost read_cost(Tile issuer, Location at);
[[nodiscard]] Cost write_cost(Tile issuer, Location at);

/// A `recv` into, or a `send` from, a cell of the issuing tile.
[[nodiscard]] Cost tape_cost(Location at);

}  // namespace tandem::grid

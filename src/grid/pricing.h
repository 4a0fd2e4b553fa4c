// Prices a program's accesses under the fixed placement, from its loops' structure.
#pragma once

#include <cstdint>
#include <vector>

#include "grid/program.h"

namespace tandem::grid {

/// About a minute's work. The largest published program needs under a hundredth of it.
inline constexpr std::uint64_t kMaxPricingSteps = std::uint64_t{1} << 34;

struct Traffic {
  Uint128 accesses = 0;
  Cost cost;
};

/// The six parts of a score, and the same cost by region, by loop and by tile.
struct Prices {
  Traffic reads, writes;                       // of all but recv and send
  Traffic input_destinations, output_sources;  // their program words
  Traffic input_stages, output_stages;         // their stages and ports

  std::vector<Traffic> regions;
  std::vector<std::pair<NodeId, Cost>> loops;  // in file order; without stages and ports
  std::vector<Uint128> tile_energy;            // in the order of placed_tiles()

  [[nodiscard]] Cost total() const {
    return reads.cost + writes.cost + input_destinations.cost + output_sources.cost +
           input_stages.cost + output_stages.cost;
  }
};

/// Throws InputError, saying "too complex", past kMaxPricingSteps.
[[nodiscard]] Prices price(const Program& program);

/// How many of a tape's first `words` words pass through a port.
constexpr std::uint64_t words_at_port(std::uint64_t words, int port) {
  return (words + kColumns - 1 - static_cast<std::uint64_t>(port)) / kColumns;
}

}  // namespace tandem::grid

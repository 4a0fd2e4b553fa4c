#pragma once

#include <map>

#include "grid/plan/plan.h"

namespace tandem::grid::plan {

struct PlanScore {
  Cost total;
  Cost compute;  ///< these three sum to the total
  Cost exchange;
  Cost tape;
  Uint128 instructions = 0;
  Uint128 compute_accesses = 0;
  Uint128 exchange_accesses = 0;
  Int input_words = 0;
  Int output_words = 0;
  Int processors = 0;                   ///< that share the compute phase with the most work
  std::vector<Cost> phases;             ///< of each top-level phase
  std::map<Tile, Uint128> tile_energy;  ///< of the accesses to each tile's cells
};

/// Proves a plan legal and gives its exact cost, in a time that does not grow with the trips that
/// repeat earlier ones. A race, a deadlock, an unwritten read or a tape out of order is an
/// InputError that names the phase, the tile and the cell.
[[nodiscard]] PlanScore score_plan(const Plan& plan);

}  // namespace tandem::grid::plan

#pragma once

#include "grid/plan/plan.h"

namespace tandem::grid::plan {

/// Adds the `place` phases to a plan that has none. A value keeps one cell from the top-level phase
/// that writes it to the last that reads it; the most used get the cheapest cells, and a cell is
/// given out again once its value is dead. Throws TooLarge if a tile has too many live words.
[[nodiscard]] Plan assign_cells(Plan plan);

}  // namespace tandem::grid::plan

// Placement within the serialized format, whose addresses fill the cheapest cells first.
#pragma once

#include "grid/plan/code.h"

namespace tandem::grid::plan {

struct Repacked {
  Code code;
  Int words = 0;
};

/// Moves each array, as a whole, so that those with the most uses for their size come first, and
/// lets arrays that are never live together share addresses. An array here is whatever operands
/// tie together, so one region may come apart, and a scalar is a new one each time it is dead.
[[nodiscard]] Repacked repack(Code code, Int words);

/// Zeroes at the start those words that the code does not write soon. The benchmark's own scorer
/// gives up on a program unless all its words are written within its first `2W + 100,000` steps.
[[nodiscard]] Code with_early_writes(Code code, Int words);

}  // namespace tandem::grid::plan

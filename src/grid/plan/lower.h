#pragma once

#include "grid/plan/plan.h"

namespace tandem::grid::plan {

/// A serialized program that does every instruction of a legal plan, tile after tile and phase
/// after phase, so that the executor can run it. It has the plan's output, and not its cost.
[[nodiscard]] Program lower(const Plan& plan);

}  // namespace tandem::grid::plan

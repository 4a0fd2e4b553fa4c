// The plan file: JSON, as docs/grid-plans.md defines it.
#pragma once

#include <string>
#include <string_view>

#include "grid/plan/plan.h"

namespace tandem::grid::plan {

/// Whether JSON text is an object whose `format` is a plan's. It may still be malformed.
[[nodiscard]] bool is_plan(std::string_view json);

/// Throws InputError with the JSON path and the cause. score_plan() checks what the plan means.
[[nodiscard]] Plan parse_plan(std::string_view json);

/// One line for each kernel and each item of a phase.
[[nodiscard]] std::string plan_json(const Plan& plan);

}  // namespace tandem::grid::plan

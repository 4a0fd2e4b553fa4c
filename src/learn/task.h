// A grid task as a search target: the candidate is a learner, the gate is accuracy, and the costs
// are energy and time. docs/grid-tasks.md describes the folder and the gates.
#pragma once

#include <memory>

#include "core/target.h"

namespace tandem::learn {

/// `spec.options["mnist"]` is the data set's folder, which only evaluating needs. Throws
/// InputError.
[[nodiscard]] std::unique_ptr<Target> open_grid_task(const TargetSpec& spec);

}  // namespace tandem::learn

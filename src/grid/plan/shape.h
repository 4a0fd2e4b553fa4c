#pragma once

#include "grid/plan/plan.h"

namespace tandem::grid::plan {

/// Checks all that needs no cell: every index is in range, every list has the length it must have,
/// no count overflows, and the tapes are used in order. All other code may then take that for
/// granted. Throws InputError with the place in the file and the cause.
void check_shape(const Plan& plan);

}  // namespace tandem::grid::plan

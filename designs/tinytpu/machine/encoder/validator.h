// The rules that a program must keep, since the hardware checks none of them.
#pragma once

#include "image.h"
#include "isa.h"
#include "machine.h"

namespace tinytpu {

/// Checks the text, then every instruction that a run would execute, then the program's size.
/// Control flow does not depend on data, so the check is exact. Throws Refused at the first breach.
[[nodiscard]] Totals validate(const Machine& machine, const Text& text);

}  // namespace tinytpu

#pragma once

#include "core/target.h"

namespace tandem {

/// The judge of an accelerator design. Beyond TargetSpec's options it reads "waves", a VCD file for
/// the failing run or else the last timed one. Throws InputError for an error in design.toml.
[[nodiscard]] std::unique_ptr<Target> open_accelerator(const TargetSpec& spec);

}  // namespace tandem

#pragma once

#include "targets/open_target.h"

namespace tandem {

/// `tandem map`: the `--json` object for the design's own machine, or for the folder `candidate`.
/// With `list`, it has every nest and its fate. Throws InputError.
[[nodiscard]] Json map_design(const TargetChoice& choice, const fs::path& candidate, bool list);

}  // namespace tandem

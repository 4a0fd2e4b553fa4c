// The optimiser's and the verifier's results, for a terminal.
#pragma once

#include <string>

#include "grid/optimize/optimize.h"
#include "grid/plan/verify.h"

namespace tandem {

/// The front between the source's cost and the lower bound, with the chosen point marked.
[[nodiscard]] std::string front_text(const grid::plan::Optimized& optimized);

[[nodiscard]] std::string verification_text(const grid::plan::Verification& verification);

}  // namespace tandem

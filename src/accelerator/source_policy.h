#pragma once

#include "accelerator/candidate.h"

namespace tandem {

/// Rejects RTL that reaches for the simulator in ways that elaboration would pass over in silence
/// (DPI, `bind`, file reads), and any print or assertion that the design's own machine does not
/// have. Returns where the remaining ones stand; elaboration drops them.
[[nodiscard]] std::vector<std::string> check_sources(const Design& design,
                                                     const Candidate& candidate);

}  // namespace tandem

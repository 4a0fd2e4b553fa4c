#pragma once

#include "accelerator/candidate.h"

namespace tandem {

/// Rejects RTL that reaches for the simulator in ways that elaboration would pass over in silence
/// (DPI, `bind`, file reads), and any print or assertion that the design's own machine does not
/// have. Returns where the remaining ones stand; elaboration drops them.
[[nodiscard]] std::vector<std::string> check_sources(const Design& design,
                                                     const Candidate& candidate);

/// `$error` and its kin check parameters during elaboration, but in clocked code they are prints
/// that Yosys refuses, and only it can tell which is which. Given its `diagnostics`, this disarms
/// in `rtl` those that it refused and that the design's own machine has too. Returns their places.
[[nodiscard]] std::vector<std::string> disarm_run_time_checks(const Design& design,
                                                              const fs::path& folder, FileTree& rtl,
                                                              std::string_view diagnostics);

}  // namespace tandem

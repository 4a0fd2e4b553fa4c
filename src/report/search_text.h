#pragma once

#include <string>

#include "search/standings.h"

namespace tandem {

/// A run for a terminal: the control, then wins, trades, regressions and rejections, and the best.
/// Of a long run it shows the best few of each kind.
[[nodiscard]] std::string standings_text(const search::Standings& standings);

/// The candidate's costs beside the control's, from the `compared` of an accepted diff.
[[nodiscard]] std::string comparison_text(const Json& compared);

/// What a run has spent, and each worker's latest call; empty if no agent has been called.
[[nodiscard]] std::string spend_text(const search::RunStore& store);

}  // namespace tandem

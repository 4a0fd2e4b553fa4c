#pragma once

#include "search/options.h"

namespace tandem::search {

struct SearchResult {
  fs::path folder;
  Ending ending = Ending::done;
};

/// Starts or resumes a run: measures the control, then proposes and measures candidates. What it
/// finds is in the RunStore of the returned folder, and the best machine in its best.diff.
SearchResult run_search(const TargetSpec& spec, const SharedTarget& target,
                        const SearchOptions& options);

/// Whether a search is running in `folder` now.
[[nodiscard]] bool is_searching(const fs::path& folder);

}  // namespace tandem::search

#pragma once

#include "search/standings.h"

namespace tandem::search {

/// All of a run: `control` and `candidates` as whole evaluations, `front`, `best` and the spend.
[[nodiscard]] Json run_json(const RunStore& store, const Standings& standings);

/// A run in brief: the count of each outcome, the control, the best, and at most `length` each of
/// the front and of the latest candidates.
[[nodiscard]] Json overview_json(const Standings& standings, size_t length);

/// What `tandem status` says: the overview, whether a search is running, the spend and the calls.
[[nodiscard]] Json status_json(const RunStore& store, const Standings& standings);

/// Every call of an agent, with its cost.
[[nodiscard]] Json calls_json(const RunStore& store);

}  // namespace tandem::search

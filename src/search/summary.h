#pragma once

#include "search/standings.h"

namespace tandem::search {

/// All of a run: `control` and `candidates` as whole evaluations, `front`, `best` and the spend.
[[nodiscard]] Json run_json(const RunStore& store, const Standings& standings);

}  // namespace tandem::search

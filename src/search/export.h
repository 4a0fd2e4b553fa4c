#pragma once

#include "search/run.h"

namespace tandem::search {

/// All that someone needs to reproduce a candidate or take it elsewhere: its diff, its whole design
/// folder, its evaluation and log, the tools' versions, and what its target adds (RTL, programs,
/// constraints) if it was measured.
[[nodiscard]] FileTree export_candidate(const RunStore& store, CandidateId id,
                                        const OpenTarget& open);

}  // namespace tandem::search

#pragma once

#include "search/run.h"
#include "search/workers.h"

namespace tandem::search {

/// Up to this many workers, a knob search's candidates depend on its seed alone.
inline constexpr size_t kSeedOnlyWorkers = 4;

/// Proposes and measures knob settings until the run has `tries` of them, none is left or the
/// deadline passes. The control must be measured. Returns whether it ran out of settings.
///
/// Try n is proposed from the results of all but the last few tries before it, whether or not
/// those have finished. So neither timing nor an interruption changes what is proposed. That
/// window is kSeedOnlyWorkers, or for more workers twice their number, which keeps them busy.
bool search_knobs(Run& run, size_t tries, size_t workers, const Deadline& deadline);

}  // namespace tandem::search

#pragma once

#include <optional>

#include "grid/plan/access_map.h"
#include "grid/plan/plan.h"

namespace tandem::grid::plan {

/// For a loop of independent trips, each of which reads more than a tile holds. Turns it inside
/// out, so that all trips go through the shared data together, a block at a time:
///   for q: { best = inf;  for n < 10000: best = min(best, f(q, x[n]));  out[q] = best }
/// becomes
///   for q: best[q] = inf
///   for b < 250: for q: for n < 40: best[q] = min(best[q], f(q, x[40b + n]))
///   for q: out[q] = best[q]
/// An inner loop of which even one trip is too large, as over epochs, goes outside whole.
/// A block touches about `block_words`. The new arrays are added to `words`. Gives nothing if the
/// body cannot be parted.
[[nodiscard]] std::optional<Code> interchanged(const Statement& loop, Int& words,
                                               Int block_words = kTileWords / 4);

}  // namespace tandem::grid::plan

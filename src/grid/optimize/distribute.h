#pragma once

#include <optional>

#include "grid/plan/access_map.h"

namespace tandem::grid::plan {

/// For a loop that only a small part of its body holds in order, such as the sum that ends it.
/// Gives the rest a loop of its own, whose trips are independent:
///   for n: { t = f(x[n]);  sum += t }
/// becomes
///   for n: { t = f(x[n]);  kept[n] = t }
///   for n: { t = kept[n];  sum += t }
/// The new arrays are added to `words`. Gives nothing if that frees little, or must keep too much.
[[nodiscard]] std::optional<Code> distributed(const Statement& loop, const AccessMap& map,
                                              Int& words);

/// For a loop held in order by values that are cheap to work out alone, such as a counter, or a sum
/// that is cleared at the end of each trip. Lists them first:
///   for n: { out[n] = f(at);  at += step }
/// becomes
///   for n: { kept[n] = at;  at += step }
///   for n: { at = kept[n];  out[n] = f(at);  at += step }
/// The new array is added to `words`. Gives nothing if there is no such value.
[[nodiscard]] std::optional<Code> with_state_listed(const Statement& loop, const AccessMap& map,
                                                    Int& words);

}  // namespace tandem::grid::plan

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

}  // namespace tandem::grid::plan

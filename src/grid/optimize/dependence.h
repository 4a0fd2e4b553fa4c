#pragma once

#include "grid/plan/access_map.h"

namespace tandem::grid::plan {

/// Whether the trips of the loop at `level` of some code's perfect nest can run apart and in any
/// order, each tile on its own copy of the words. That holds if each array that is written either
///  - gives every written word to a single trip, or
///  - is private: the same words on every trip, none of them read before the trip has written it.
/// The last trip's values of a private array are the ones that count. Needs map.can_list().
[[nodiscard]] bool trips_are_independent(const AccessMap& map, size_t level);

}  // namespace tandem::grid::plan

#pragma once

#include "grid/plan/access_map.h"

namespace tandem::grid::plan {

/// What the trips of a loop make of one array.
enum class Sharing : std::uint8_t {
  apart,    ///< a word that is written is touched by a single trip
  scratch,  ///< the same words on every trip, none of them read before the trip has written it
  mixed,    ///< some words are scratch, and the others apart
  carried,  ///< values may pass from trip to trip
};

/// For each of map.arrays(), under the loop at `level` of the code's perfect nest.
/// Needs map.can_list().
[[nodiscard]] std::vector<Sharing> sharing_of(const AccessMap& map, size_t level);

/// Whether no array is carried. The trips can then run apart and in any order, each tile on its own
/// copy of the words. The last trip's scratch is the one that counts.
[[nodiscard]] bool trips_are_independent(const AccessMap& map, size_t level);

}  // namespace tandem::grid::plan

#pragma once

#include "grid/optimize/timetable.h"
#include "grid/optimize/way.h"

namespace tandem::grid::plan {

struct MappingChoice {
  size_t tiles = 1;
  Mapping mapping;
  Estimate trip;
};

/// Mappings of a body that fit the tiles and that no other found beats on both energy and time.
/// For each size of cluster it descends from a uniform split, changing like statements together,
/// under several prices of time. It stops at `effort` words looked at, so it is repeatable.
[[nodiscard]] std::vector<MappingChoice> search_mappings(const LoopBody& body,
                                                         std::span<const Freedom> freedoms,
                                                         Tile centre, Int effort);

}  // namespace tandem::grid::plan

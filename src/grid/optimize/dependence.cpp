#include "grid/optimize/dependence.h"

#include <algorithm>

namespace tandem::grid::plan {
namespace {

bool each_written_word_has_one_trip(std::span<const Access* const> accesses, const Hull& array,
                                    size_t level) {
  constexpr std::int32_t kUntouched = -1;
  constexpr std::int32_t kMany = -2;
  std::vector<std::int32_t> trip_of(array.size(), kUntouched);
  std::vector<bool> written(array.size());
  bool conflict = false;
  for (const Access* access : accesses) {
    // With these periods, a point's "time" is its trip.
    std::vector<Sweep> sweeps = access->sweeps;
    for (Sweep& sweep : sweeps) sweep.period = sweep.depth == level ? 1 : 0;
    const Int first_trip = access->stride(level) == 0 ? kMany : 0;
    for_each_point(sweeps, access->word - array.low, first_trip, [&](Int at, Int trip) {
      const bool alone = trip_of[at] == kUntouched || trip_of[at] == trip;
      trip_of[at] = alone ? static_cast<std::int32_t>(trip) : kMany;
      if (access->writes) written[at] = true;
      conflict |= written[at] && trip_of[at] == kMany;
    });
    if (conflict) return false;
  }
  return true;
}

}  // namespace

std::vector<Sharing> sharing_of(const AccessMap& map, size_t level) {
  const std::span<const Hull> arrays = map.arrays();
  const std::vector<std::vector<const Access*>> accesses = map.accesses_by_array();
  const auto moves = [&](const Access* access) {
    return !access->sweeps.empty() && access->sweeps.front().depth <= level;
  };

  std::vector<Sharing> sharing(arrays.size(), Sharing::apart);
  for (size_t array = 0; array < arrays.size(); ++array) {
    if (std::ranges::none_of(accesses[array], &Access::writes)) continue;
    if (std::ranges::none_of(accesses[array], moves)) {
      sharing[array] = Sharing::scratch;
    } else if (!each_written_word_has_one_trip(accesses[array], arrays[array], level)) {
      sharing[array] = Sharing::carried;
    }
  }
  const std::vector<Run> first_trip(level + 1);
  for (const Use& use : map.uses(first_trip)) {
    if (!use.exposed || !use.written) continue;
    Sharing& kind = sharing[index_of(arrays, use.word)];
    if (kind == Sharing::scratch) kind = Sharing::carried;
  }
  return sharing;
}

bool trips_are_independent(const AccessMap& map, size_t level) {
  return !std::ranges::contains(sharing_of(map, level), Sharing::carried);
}

}  // namespace tandem::grid::plan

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

bool trips_are_independent(const AccessMap& map, size_t level) {
  const std::span<const Hull> arrays = map.arrays();
  std::vector<std::vector<const Access*>> accesses(arrays.size());
  for (const Access& access : map.accesses()) accesses[access.array].push_back(&access);
  const auto moves = [&](const Access* access) {
    return !access->sweeps.empty() && access->sweeps.front().depth <= level;
  };

  std::vector<bool> must_be_private(arrays.size());
  for (size_t array = 0; array < arrays.size(); ++array) {
    if (std::ranges::none_of(accesses[array], &Access::writes)) continue;
    must_be_private[array] = std::ranges::none_of(accesses[array], moves);
    if (must_be_private[array]) continue;
    if (!each_written_word_has_one_trip(accesses[array], arrays[array], level)) return false;
  }
  const std::vector<Run> first_trip(level + 1);
  return std::ranges::none_of(map.uses(first_trip), [&](const Use& use) {
    return use.exposed && use.written && must_be_private[index_of(arrays, use.word)];
  });
}

}  // namespace tandem::grid::plan

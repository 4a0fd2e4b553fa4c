#include "grid/optimize/dependence.h"

#include <algorithm>

namespace tandem::grid::plan {
namespace {

/// For an array that is written. Whether its scratch is read too soon is left to the caller.
Sharing sharing_of_words(std::span<const Access* const> accesses, const Hull& array, size_t level) {
  const auto is_still = [&](const Access* access) {
    return access->sweeps.empty() || access->sweeps.front().depth > level;
  };
  if (std::ranges::all_of(accesses, is_still)) return Sharing::scratch;

  constexpr std::int32_t kUntouched = -1;
  constexpr std::int32_t kMany = -2;
  constexpr std::int32_t kStill = -3;
  std::vector<std::int32_t> trip_of(array.size(), kUntouched);
  std::vector<bool> written(array.size());
  bool conflict = false;
  bool has_scratch = false;
  for (const Access* access : accesses) {
    // With these periods, a point's "time" is its trip.
    std::vector<Sweep> sweeps = access->sweeps;
    for (Sweep& sweep : sweeps) sweep.period = sweep.depth == level ? 1 : 0;
    const Int first_trip = is_still(access) ? kStill : access->stride(level) == 0 ? kMany : 0;
    for_each_point(sweeps, access->word - array.low, first_trip, [&](Int at, Int trip) {
      const bool alone = trip_of[at] == kUntouched || trip_of[at] == trip;
      trip_of[at] = alone ? static_cast<std::int32_t>(trip) : kMany;
      if (access->writes) written[at] = true;
      conflict |= written[at] && trip_of[at] == kMany;
    });
    if (conflict) return Sharing::carried;
    has_scratch |= access->writes && is_still(access);
  }
  return has_scratch ? Sharing::mixed : Sharing::apart;
}

}  // namespace

std::vector<Sharing> sharing_of(const AccessMap& map, size_t level) {
  const std::span<const Hull> arrays = map.arrays();
  const std::vector<std::vector<const Access*>> accesses = map.accesses_by_array();
  std::vector<Sharing> sharing(arrays.size(), Sharing::apart);
  for (size_t array = 0; array < arrays.size(); ++array) {
    if (std::ranges::none_of(accesses[array], &Access::writes)) continue;
    sharing[array] = sharing_of_words(accesses[array], arrays[array], level);
  }
  // Scratch is what the first two trips both touch, and is read too soon on all trips or on none.
  std::vector<Run> trips(level + 1);
  std::vector<Int> read_then_written;
  for (const Use& use : map.uses(trips)) {
    if (!use.exposed || !use.written) continue;
    Sharing& kind = sharing[index_of(arrays, use.word)];
    if (kind == Sharing::scratch) kind = Sharing::carried;
    if (kind == Sharing::mixed) read_then_written.push_back(use.word);
  }
  if (read_then_written.empty()) return sharing;
  std::ranges::sort(read_then_written);
  trips.back().first = 1;
  for (const Use& use : map.uses(trips)) {
    if (std::ranges::binary_search(read_then_written, use.word))
      sharing[index_of(arrays, use.word)] = Sharing::carried;
  }
  return sharing;
}

bool trips_are_independent(const AccessMap& map, size_t level) {
  return !std::ranges::contains(sharing_of(map, level), Sharing::carried);
}

}  // namespace tandem::grid::plan

#include "grid/plan/access_map.h"

#include <algorithm>
#include <tuple>

namespace tandem::grid::plan {
namespace {

void collect(CodeView code, std::vector<Sweep>& loops, Int& time, std::vector<Access>& accesses) {
  for (const Statement& statement : code) {
    if (statement.is_loop()) {
      const Int period = work_of(statement.body).accesses;
      loops.push_back({.depth = loops.size(), .count = statement.count, .period = period});
      collect(statement.body, loops, time, accesses);
      loops.pop_back();
      time += period * (statement.count - 1);
    }
    for (size_t index = 0; index < statement.operands.size(); ++index) {
      const Address& address = statement.operands[index];
      Access access{.word = address.word, .writes = statement.writes(index), .time = time++};
      access.repeats = 1;
      access.hull = {.low = address.word, .high = address.word};
      for (Sweep loop : loops) {
        loop.stride = address.stride(loop.depth);
        if (loop.stride == 0) {
          access.repeats *= loop.count;
          continue;
        }
        (loop.stride < 0 ? access.hull.low : access.hull.high) += loop.stride * (loop.count - 1);
        access.sweeps.push_back(loop);
      }
      accesses.push_back(std::move(access));
    }
  }
}

std::vector<Access> without_twins(std::vector<Access> accesses) {
  const auto key = [](const Access& a) { return std::tie(a.word, a.writes, a.sweeps); };
  std::ranges::stable_sort(accesses, {}, key);
  std::vector<Access> distinct;
  for (Access& access : accesses) {
    if (!distinct.empty() && key(distinct.back()) == key(access)) {
      distinct.back().repeats += access.repeats;
    } else {
      distinct.push_back(std::move(access));
    }
  }
  return distinct;
}

}  // namespace

Int Access::stride(size_t depth) const {
  const auto sweep = std::ranges::find(sweeps, depth, &Sweep::depth);
  return sweep == sweeps.end() ? 0 : sweep->stride;
}

Int Access::points() const {
  Int total = 1;
  for (const Sweep& sweep : sweeps) total *= sweep.count;
  return total;
}

AccessMap::AccessMap(CodeView code) : nest_(perfect_nest(code)) {
  std::vector<Sweep> loops;
  Int time = 0;
  collect(code, loops, time, accesses_);
  accesses_ = without_twins(std::move(accesses_));
  for (const Access& access : accesses_) arrays_.push_back(access.hull);
  arrays_ = merged(std::move(arrays_));
  for (Access& access : accesses_) access.array = index_of(arrays_, access.word);
  for (const Hull& array : arrays_) {
    array_starts_.push_back(span_);
    span_ += array.size();
  }
}

std::vector<std::vector<const Access*>> AccessMap::accesses_by_array() const {
  std::vector<std::vector<const Access*>> lists(arrays_.size());
  for (const Access& access : accesses_) lists[access.array].push_back(&access);
  return lists;
}

Int AccessMap::points(std::span<const Run> trips) const {
  Int total = 0;
  for (const Access& access : accesses_) {
    Int points = 1;
    for (const Sweep& sweep : access.sweeps) {
      points *= sweep.depth < trips.size() ? trips[sweep.depth].count : sweep.count;
    }
    total = std::min(total + points, kMaxPoints + 1);
  }
  return total;
}

std::vector<Use> AccessMap::uses(std::span<const Run> trips) const {
  // One more than each word's place in `uses`. Kept between calls, and left all zero by each, since
  // a task often touches a thousandth of the arrays that it spans.
  thread_local std::vector<std::uint32_t> scratch;
  if (std::ssize(scratch) < span_) scratch.resize(span_);

  std::vector<Use> uses;
  std::vector<Int> first_times;
  std::vector<Int> marked;
  std::vector<Sweep> sweeps;
  for (const Access& access : accesses_) {
    Int first = access.word;
    Int repeats = access.repeats;
    sweeps = access.sweeps;
    for (size_t depth = 0; depth < trips.size(); ++depth) {
      const auto sweep = std::ranges::find(sweeps, depth, &Sweep::depth);
      if (sweep == sweeps.end()) {
        repeats = repeats / nest_[depth] * trips[depth].count;
        continue;
      }
      first += sweep->stride * trips[depth].first;
      sweep->stride *= trips[depth].count > 1 ? trips[depth].stride : 0;
      sweep->count = trips[depth].count;
    }
    const Int origin = array_starts_[access.array] - arrays_[access.array].low;
    std::uint32_t* const places = scratch.data();
    for_each_point(sweeps, first, access.time, [&](Int word, Int time) {
      std::uint32_t& place = places[origin + word];
      if (place == 0) {
        uses.push_back({.word = word});
        first_times.push_back(time + 1);
        marked.push_back(origin + word);
        place = static_cast<std::uint32_t>(uses.size());
      }
      Use& use = uses[place - 1];
      use.count += repeats;
      use.written |= access.writes;
      if (time < first_times[place - 1]) {
        first_times[place - 1] = time;
        use.exposed = !access.writes;
      }
    });
  }
  for (const Int index : marked) scratch[index] = 0;
  return uses;
}

}  // namespace tandem::grid::plan

#include "grid/optimize/liveness.h"

#include <algorithm>
#include <limits>
#include <ranges>

namespace tandem::grid::plan {
namespace {

constexpr Int kQuickPoints = Int{1} << 23;
constexpr Int kMostPointsOfAnArray = Int{1} << 30;

/// A loop that fills memory is cut into at most this many loops to leave out its dead trips.
constexpr size_t kMostFillParts = 64;

/// Drops from a loop the instructions whose words neither it nor later code reads.
/// Returns whether it dropped any.
bool drop_unread(Code& code, std::vector<Int>& counts, std::span<const Hull> read,
                 const LiveWords& live) {
  bool dropped = false;
  for (Statement& statement : code) {
    if (!statement.is_loop()) continue;
    counts.push_back(statement.count);
    dropped |= drop_unread(statement.body, counts, read, live);
    counts.pop_back();
  }
  const auto is_dead = [&](const Statement& statement) {
    if (statement.is_loop()) return statement.body.empty();
    if (uses_tape(statement.op)) return false;
    const Hull written = hull_of(statement.operands.back(), counts);
    const size_t nearest = index_of(read, written.low);
    return (nearest == read.size() || !read[nearest].meets(written)) && !live.has_any(written);
  };
  return std::erase_if(code, is_dead) > 0 || dropped;
}

std::vector<Hull> read_hulls(CodeView code) {
  std::vector<Hull> hulls;
  for_each_instruction(code, [&](const Statement& instruction, std::span<const Int> counts) {
    for (size_t source = 0; source < source_count(instruction.op); ++source) {
      hulls.push_back(hull_of(instruction.operands[source], counts));
    }
  });
  return merged(std::move(hulls));
}

bool is_fill(const Statement& statement) {
  return statement.is_loop() && statement.body.size() == 1 && statement.body[0].op == Op::set &&
         statement.body[0].operands[0].stride(0) != 0;
}

/// The stretches of a loop of one `set` that write live words.
Code live_parts(const Statement& fill, const LiveWords& live) {
  const Address& to = fill.body[0].operands[0];
  Runs parts;
  for (Int trip = 0; trip < fill.count; ++trip) {
    if (!live.has(to.word + trip * to.stride(0))) continue;
    if (parts.empty() || parts.back().last() + 1 < trip) {
      if (parts.size() == kMostFillParts) return {fill};
      parts.push_back({.first = trip});
    } else {
      ++parts.back().count;
    }
  }
  Code code;
  for (const Run& part : parts) {
    code.append_range(part.count == 1 ? body_at(fill, part.first)
                                      : restricted(alone(fill), {&part, 1}));
  }
  return code;
}

bool writes_a_live_word(const AccessMap& map, const LiveWords& live) {
  if (is_quick_to_list(map)) {
    return std::ranges::any_of(map.uses(),
                               [&](const Use& use) { return use.written && live.has(use.word); });
  }
  return std::ranges::any_of(map.accesses(), [&](const Access& access) {
    return access.writes && live.has_any(access.hull);
  });
}

/// What must stay of one top-level statement. Moves `live` back over it.
Code needed_part(Statement statement, LiveWords& live) {
  Code code;
  if (is_fill(statement)) {
    code = live_parts(statement, live);
  } else {
    code.push_back(std::move(statement));
    std::vector<Int> counts;
    for (bool again = true; again;) again = drop_unread(code, counts, read_hulls(code), live);
  }
  const AccessMap map(code);
  const Work work = work_of(code);
  if (work.received + work.sent == 0 && !writes_a_live_word(map, live)) return {};
  live.step_back(map);
  return code;
}

}  // namespace

std::uint64_t LiveWords::part_of_block(const Hull& hull, Int block) {
  const Int low = std::max<Int>(hull.low - block * kBits, 0);
  const Int high = std::min<Int>(hull.high - block * kBits, kBits - 1);
  return (~std::uint64_t{0} >> (kBits - 1 - high)) & (~std::uint64_t{0} << low);
}

bool LiveWords::has_any(const Hull& hull) const {
  for (Int block = hull.low / kBits; block <= hull.high / kBits; ++block) {
    if ((bits_[block] & part_of_block(hull, block)) != 0) return true;
  }
  return false;
}

void LiveWords::add(const Hull& hull) {
  for (Int block = hull.low / kBits; block <= hull.high / kBits; ++block) {
    bits_[block] |= part_of_block(hull, block);
  }
}

void LiveWords::step_back(std::span<const Use> uses) {
  for (const Use& use : uses) set(use.word, use.exposed);
}

bool LiveWords::step_back_exactly(const Hull& array, std::span<const Access* const> accesses) {
  Int points = array.size();
  for (const Access* access : accesses) {
    points += access->points();
    if (points > std::min(points_left_, kMostPointsOfAnArray)) return false;
  }
  points_left_ -= points;
  const bool is_read = !std::ranges::all_of(accesses, &Access::writes);
  std::vector<Int> first_write(is_read ? array.size() : 0, std::numeric_limits<Int>::max());
  for (const Access* access : accesses) {
    if (!access->writes) continue;
    for_each_point(access->sweeps, access->word, access->time, [&](Int word, Int time) {
      set(word, false);
      if (is_read) first_write[word - array.low] = std::min(first_write[word - array.low], time);
    });
  }
  for (const Access* access : accesses) {
    if (access->writes) continue;
    for_each_point(access->sweeps, access->word, access->time, [&](Int word, Int time) {
      if (time < first_write[word - array.low]) set(word, true);
    });
  }
  return true;
}

void LiveWords::step_back(const AccessMap& map) {
  if (is_quick_to_list(map)) return step_back(map.uses());
  std::vector<Hull> read;
  for (const std::vector<const Access*>& accesses : map.accesses_by_array()) {
    const bool is_written = std::ranges::any_of(accesses, &Access::writes);
    if (is_written && step_back_exactly(map.arrays()[accesses[0]->array], accesses)) continue;
    for (const Access* access : accesses) {
      if (!access->writes) read.push_back(access->hull);
    }
  }
  for (const Hull& hull : merged(std::move(read))) add(hull);
}

bool is_quick_to_list(const AccessMap& map) {
  return map.can_list() && map.points() <= kQuickPoints;
}

Code without_dead_writes(Code code, Int words) {
  LiveWords live(words);
  Code kept;
  for (Statement& statement : std::views::reverse(code)) {
    Code part = needed_part(std::move(statement), live);
    std::move(part.rbegin(), part.rend(), std::back_inserter(kept));
  }
  std::ranges::reverse(kept);
  return kept;
}

}  // namespace tandem::grid::plan

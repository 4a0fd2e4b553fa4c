#include "grid/optimize/repack.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "grid/optimize/liveness.h"

namespace tandem::grid::plan {
namespace {

/// Lifetimes are counted in periods of about this share of the program's accesses.
constexpr Int kPeriods = 256;

/// A fill this short is unrolled, or it would tie a region of scalars into one array.
constexpr Int kLongestUnrolledFill = 256;

/// Consecutive top-level statements.
struct Period {
  std::span<Statement> code;
  std::vector<Hull> arrays;
  std::vector<double> uses;
  std::vector<bool> live_before;
  std::vector<size_t> webs;
};

/// Arrays of different periods through which values may flow. They must move together.
struct Web {
  size_t joined_to = 0;
  Hull hull;
  size_t first_period = 0;
  size_t last_period = 0;
  double uses = 0;
  Int shift = 0;
};

Code with_short_fills_unrolled(Code code) {
  Code result;
  for (Statement& statement : code) {
    if (statement.is_loop() && statement.count <= kLongestUnrolledFill &&
        statement.body.size() == 1 && statement.body[0].op == Op::set) {
      for (Int trip = 0; trip < statement.count; ++trip) {
        result.append_range(body_at(statement, trip));
      }
    } else {
      result.push_back(std::move(statement));
    }
  }
  return result;
}

std::vector<Period> periods_of(Code& code, Int words) {
  const Int share = work_of(code).accesses / kPeriods;
  std::vector<Period> periods;
  for (size_t first = 0, end = 0; first < code.size(); first = end) {
    Int accesses = work_of(alone(code[end++])).accesses;
    while (end < code.size() && (accesses += work_of(alone(code[end])).accesses) <= share) ++end;
    periods.push_back({.code = std::span(code).subspan(first, end - first)});
  }
  LiveWords live(words);
  for (Period& period : std::views::reverse(periods)) {
    const AccessMap map(period.code);
    live.step_back(map);
    period.arrays.assign_range(map.arrays());
    period.uses.resize(period.arrays.size());
    for (const Access& access : map.accesses()) {
      period.uses[access.array] += static_cast<double>(access.repeats * access.points());
    }
    for (const Hull& array : period.arrays) period.live_before.push_back(live.has_any(array));
  }
  return periods;
}

class Webs {
 public:
  /// Adds an array of the next period. Returns its web.
  size_t add(const Hull& array, size_t period, double uses, bool live_before) {
    const size_t web = webs_.size();
    webs_.push_back({web, array, period, period, uses});
    const auto first = split_at(array.low);
    const auto end = split_at(array.high + 1);
    for (auto owner = first; live_before && owner != end; ++owner) {
      if (owner->second) join(web, *owner->second);
    }
    owners_.erase(first, end);
    owners_[array.low] = web;
    return web;
  }

  Web& root_of(size_t web) {
    while (webs_[web].joined_to != web) {
      web = webs_[web].joined_to = webs_[webs_[web].joined_to].joined_to;
    }
    return webs_[web];
  }

  /// The densest in uses first.
  std::vector<Web*> roots() {
    std::vector<Web*> result;
    for (size_t web = 0; web < webs_.size(); ++web) {
      if (webs_[web].joined_to == web) result.push_back(&webs_[web]);
    }
    std::ranges::stable_sort(result, std::greater{}, [](const Web* web) {
      return web->uses / static_cast<double>(web->hull.size());
    });
    return result;
  }

 private:
  using Owners = std::map<Int, std::optional<size_t>>;

  Owners::iterator split_at(Int word) {
    return owners_.try_emplace(word, std::prev(owners_.upper_bound(word))->second).first;
  }

  void join(size_t a, size_t b) {
    Web& kept = root_of(a);
    Web& other = root_of(b);
    if (&kept == &other) return;
    other.joined_to = kept.joined_to;
    kept.hull = {std::min(kept.hull.low, other.hull.low),
                 std::max(kept.hull.high, other.hull.high)};
    kept.first_period = std::min(kept.first_period, other.first_period);
    kept.last_period = std::max(kept.last_period, other.last_period);
    kept.uses += other.uses;
  }

  std::vector<Web> webs_;
  Owners owners_{{0, std::nullopt}};  // from each word on, the web that touched it last
};

/// The addresses in use during one period.
class Occupancy {
 public:
  /// The first address from `from` on with `size` free words.
  [[nodiscard]] Int first_gap(Int from, Int size) const {
    for (auto at = starts_.upper_bound(from); at != starts_.end() && at->second < from + size;
         ++at) {
      from = at->first;
    }
    return from;
  }

  void take(Int start, Int end) {
    if (const auto before = starts_.extract(start)) start = before.mapped();
    const auto after = starts_.upper_bound(end);
    if (after != starts_.end() && after->second == end) {
      after->second = start;
    } else {
      starts_[end] = start;
    }
  }

 private:
  std::map<Int, Int> starts_;  // of each taken stretch, by its end
};

/// Sets each web's shift, and returns the words needed.
Int allocate(std::span<Web* const> webs, size_t periods) {
  std::vector<Occupancy> taken(periods);
  Int words = 0;
  for (Web* web : webs) {
    const auto life =
        std::span(taken).subspan(web->first_period, web->last_period - web->first_period + 1);
    Int start = 0;
    for (Int tried = -1; tried != start;) {
      tried = start;
      for (const Occupancy& period : life) start = period.first_gap(start, web->hull.size());
    }
    for (Occupancy& period : life) period.take(start, start + web->hull.size());
    web->shift = start - web->hull.low;
    words = std::max(words, start + web->hull.size());
  }
  return words;
}

/// At least as many as the nodes that any scorer visits in running `code`.
Uint128 steps_in(CodeView code) {
  Uint128 steps = code.size();
  for (const Statement& statement : code) steps += statement.count * steps_in(statement.body);
  return steps;
}

}  // namespace

Repacked repack(Code code, Int words) {
  code = with_short_fills_unrolled(std::move(code));
  std::vector<Period> periods = periods_of(code, words);
  Webs webs;
  for (size_t index = 0; index < periods.size(); ++index) {
    Period& period = periods[index];
    for (size_t array = 0; array < period.arrays.size(); ++array) {
      period.webs.push_back(
          webs.add(period.arrays[array], index, period.uses[array], period.live_before[array]));
    }
  }
  const Int needed = allocate(webs.roots(), periods.size());
  for (const Period& period : periods) {
    for_each_operand(period.code, [&](Address& address, std::span<const Int>) {
      address.word += webs.root_of(period.webs[index_of(period.arrays, address.word)]).shift;
    });
  }
  return {.code = std::move(code), .words = needed};
}

Code with_early_writes(Code code, Int words) {
  // The zeroing takes at most `words + 1` steps, which leaves the rest of the allowance.
  const Uint128 allowance = words + 99'000;
  size_t early = 0;
  for (Uint128 steps = 0; early < code.size(); ++early) {
    steps += steps_in(alone(code[early]));
    if (steps > allowance) break;
  }
  std::vector<bool> written(words);
  std::vector<Int> trips;
  for_each_run(CodeView(code).first(early), trips, [&](const Statement& instruction, auto at) {
    if (!has_destination(instruction.op)) return;
    const Address& to = instruction.operands.back();
    written[to.word + shift(to.strides, at)] = true;
  });
  Code result;
  for (Int first = 0, end = 0; first < words; first = end) {
    while (end < words && written[end] == written[first]) ++end;
    if (written[first]) continue;
    result.push_back(loop_of(end - first, {{.op = Op::set, .operands = {{first, {1}}}}}));
  }
  std::ranges::move(code, std::back_inserter(result));
  return result;
}

}  // namespace tandem::grid::plan

#include "grid/optimize/mapping_search.h"

#include <numeric>
#include <set>

#include "grid/optimize/pareto.h"
#include "grid/optimize/trip_estimate.h"

namespace tandem::grid::plan {
namespace {

using Kind = Assignment::Kind;

/// Only a statement this small may follow its readers, trip by trip.
constexpr Int kMostFollowedTrips = 512;
constexpr Int kMostFollowedAccesses = 16'384;

/// A tile with fewer accesses in a trip would mostly wait for its operands.
constexpr Int kLeastAccessesOfATile = 8;

/// The price of a cycle, as a multiple of the energy that a busy cluster spends in one.
constexpr std::array kPricesOfTime{1.0, 0.1, 10.0};
constexpr double kTypicalAccessFj = 70;

/// Statements that differ only in their counts and first words. They get the same assignment, as
/// changing one alone would only put it out of line with the rest.
struct Family {
  std::vector<size_t> statements;
  Freedom freedom{.accesses = 0};  // the largest counts, and the total accesses
  bool may_follow = true;
  bool keeps_state = false;  // writes something that outlives the trip
};

std::vector<Int> signature_of(const Statement& statement, const Freedom& freedom) {
  std::vector<Int> signature{freedom.outer > 1 ? 1 : 0, freedom.inner > 1 ? 1 : 0};
  for_each_instruction(alone(statement), [&](const Statement& instruction, auto counts) {
    signature.insert(signature.end(), {static_cast<Int>(instruction.op), std::ssize(counts)});
    for (const Address& address : instruction.operands) signature.append_range(address.strides);
  });
  return signature;
}

bool keeps_state(const Statement& statement, const LoopBody& body) {
  return std::ranges::any_of(AccessMap(alone(statement)).uses(), [&](const Use& use) {
    return use.written && (use.word >= body.first_buffer ||
                           std::ranges::lower_bound(body.uses, use.word, {}, &Use::word)->exposed);
  });
}

/// The heaviest first.
std::vector<Family> families_of(const LoopBody& body, std::span<const Freedom> freedoms) {
  std::map<std::pair<std::vector<Int>, bool>, Family> by_signature;
  for (size_t index = 0; index < body.code.size(); ++index) {
    const Freedom& own = freedoms[index];
    const bool stateful = keeps_state(body.code[index], body);
    Family& family = by_signature[{signature_of(body.code[index], own), stateful}];
    family.statements.push_back(index);
    family.keeps_state = stateful;
    family.freedom = {std::max(family.freedom.outer, own.outer),
                      std::max(family.freedom.inner, own.inner),
                      family.freedom.accesses + own.accesses};
    family.may_follow &= own.outer <= kMostFollowedTrips && own.accesses <= kMostFollowedAccesses;
  }
  std::vector<Family> families;
  families.reserve(by_signature.size());
  for (auto& [signature, family] : by_signature) families.push_back(std::move(family));
  std::ranges::stable_sort(families, std::greater{},
                           [](const Family& family) { return family.freedom.accesses; });
  return families;
}

/// The fewest blocks of `count` trips that are no larger than `most` blocks would be.
Int blocks_for(Int count, Int most) {
  return ceil_div(count, ceil_div(count, std::max<Int>(most, 1)));
}

std::vector<Assignment> assignments_for(const Family& family, Int tiles) {
  std::set<Assignment> options{{}, {.kind = Kind::balance}};
  if (family.may_follow) options.insert({.kind = Kind::follow});
  for (const Int used : {tiles, tiles / 2, tiles / 3, tiles / 4}) {
    for (const Int rows : {Int{1}, Int{2}, Int{3}, Int{4}, Int{5}, Int{8}, Int{16}, used}) {
      if (rows > used) continue;
      const Int outer = blocks_for(family.freedom.outer, rows);
      options.insert({.outer = outer, .inner = blocks_for(family.freedom.inner, used / outer)});
    }
  }
  return {options.rbegin(), options.rend()};
}

/// The trip count that the most work can be split by. Splitting by it everywhere is likely to keep
/// each word on one tile.
Int dominant_count(std::span<const Family> families) {
  std::map<Int, double> weights{{1, 0.0}};
  for (const Family& family : families) {
    for (const Int count : {family.freedom.outer, family.freedom.inner}) {
      if (count > 1) weights[count] += static_cast<double>(family.freedom.accesses);
    }
  }
  const auto merit = [](const auto& entry) { return std::pair(entry.second, entry.first); };
  return std::ranges::max_element(weights, {}, merit)->first;
}

class ClusterSearch {
 public:
  ClusterSearch(const LoopBody& body, std::span<const Freedom> freedoms,
                std::span<const Family> families, Cluster cluster, Int effort)
      : families_(families),
        statements_(body.code.size()),
        timetabler_(body, freedoms, std::move(cluster)),
        estimator_(timetabler_.cluster()),
        tiles_(static_cast<Int>(timetabler_.cluster().size())),
        effort_(effort) {}

  std::vector<MappingChoice> run() {
    const std::array starts{uniform_split(1, false), uniform_split(1, true),
                            uniform_split(2, false)};
    for (const double price : kPricesOfTime) {
      const double fj_per_cycle = price * kTypicalAccessFj * static_cast<double>(tiles_);
      for (const Mapping& start : starts) descend(start, fj_per_cycle);
    }
    std::vector<MappingChoice> found;
    for (const auto& [choices, outcome] : tried_) {
      if (outcome.overflow > 0) continue;
      found.push_back({timetabler_.cluster().size(), mapping_of(choices), outcome.estimate});
    }
    keep_front(found, &MappingChoice::trip);
    for (MappingChoice& choice : found) {
      choice.trip = estimator_.closely(timetabler_.make(choice.mapping));
    }
    return found;
  }

 private:
  /// An assignment for each family.
  using Choices = std::vector<Assignment>;

  struct Outcome {
    Estimate estimate;
    Int overflow = 0;  // words beyond what the tiles hold
  };

  /// Splits the dominant loop of each family finely, and its other loop in `across` blocks.
  [[nodiscard]] Choices uniform_split(Int across, bool temporaries_follow) const {
    const Int dominant = dominant_count(families_);
    Choices choices;
    for (const Family& family : families_) {
      const auto [outer, inner, accesses] = family.freedom;
      const bool splits = outer * inner > 1;
      if (family.may_follow && !family.keeps_state && (temporaries_follow || !splits)) {
        choices.push_back({.kind = Kind::follow});
      } else if (!splits) {
        choices.push_back({.kind = Kind::balance});
      } else if (outer == dominant || (inner != dominant && outer >= inner)) {
        const Int columns = blocks_for(inner, std::min(across, tiles_));
        choices.push_back({.outer = blocks_for(outer, tiles_ / columns), .inner = columns});
      } else {
        const Int rows = blocks_for(outer, std::min(across, tiles_));
        choices.push_back({.outer = rows, .inner = blocks_for(inner, tiles_ / rows)});
      }
    }
    return choices;
  }

  [[nodiscard]] Mapping mapping_of(const Choices& choices) const {
    Mapping mapping(statements_);
    for (size_t family = 0; family < choices.size(); ++family) {
      for (const size_t statement : families_[family].statements)
        mapping[statement] = choices[family];
    }
    return mapping;
  }

  /// Any mapping that fits ranks before any that does not.
  std::pair<Int, double> rank_of(const Choices& choices, double fj_per_cycle) {
    const auto [entry, is_new] = tried_.try_emplace(choices);
    Outcome& outcome = entry->second;
    if (is_new) {
      const Timetable timetable = timetabler_.make(mapping_of(choices));
      effort_ -= timetable.work;
      outcome.estimate = estimator_.roughly(timetable);
      for (const Int words : timetable.words_on) {
        outcome.overflow += std::max<Int>(words - kTileWords, 0);
      }
    }
    return {outcome.overflow, outcome.estimate.price(fj_per_cycle)};
  }

  /// The families that hold up a trip the longest come first, in case the effort runs out.
  [[nodiscard]] std::vector<size_t> slowest_first(const Choices& choices) const {
    std::vector<size_t> order(choices.size());
    std::ranges::iota(order, size_t{0});
    std::ranges::stable_sort(order, std::greater{}, [&](size_t family) {
      return families_[family].freedom.accesses / (choices[family].outer * choices[family].inner);
    });
    return order;
  }

  void descend(Choices current, double fj_per_cycle) {
    auto best = rank_of(current, fj_per_cycle);
    for (bool improved = true; std::exchange(improved, false);) {
      for (const size_t family : slowest_first(current)) {
        Choices candidate = current;
        for (const Assignment& option : assignments_for(families_[family], tiles_)) {
          if (effort_ <= 0) return;
          candidate[family] = option;
          const auto rank = rank_of(candidate, fj_per_cycle);
          if (rank >= best) continue;
          best = rank;
          current = candidate;
          improved = true;
        }
      }
    }
  }

  std::span<const Family> families_;
  size_t statements_;
  Timetabler timetabler_;
  TripEstimator estimator_;
  Int tiles_;
  Int effort_;
  std::map<Choices, Outcome> tried_;
};

}  // namespace

std::vector<MappingChoice> search_mappings(const LoopBody& body, std::span<const Freedom> freedoms,
                                           Tile centre, Int effort) {
  const std::vector<Family> families = families_of(body, freedoms);
  const Int most =
      std::clamp<Int>(work_of(body.code).accesses / kLeastAccessesOfATile, 1, kMostClusterTiles);
  std::set<Int> sizes;
  for (Int tiles = 1; tiles <= most; tiles *= 2) {
    // Twice the words leaves room for what several tiles must share.
    if (tiles == 1 || tiles == most || 2 * std::ssize(body.uses) <= tiles * kTileWords) {
      sizes.insert({tiles, blocks_for(dominant_count(families), tiles)});
    }
  }
  std::vector<MappingChoice> found;
  for (const Int tiles : sizes) {
    ClusterSearch search(body, freedoms, families, Cluster(centre, tiles),
                         effort / std::ssize(sizes));
    found.append_range(search.run());
  }
  keep_front(found, &MappingChoice::trip);
  return found;
}

}  // namespace tandem::grid::plan

#include "grid/optimize/optimize.h"

#include <set>

#include "core/progress.h"
#include "grid/benchmark_scorer.h"
#include "grid/optimize/liveness.h"
#include "grid/optimize/pareto.h"
#include "grid/optimize/repack.h"
#include "grid/parallel.h"
#include "grid/placement.h"
#include "grid/plan/assign_cells.h"
#include "grid/plan/lower.h"

namespace tandem::grid::plan {
namespace {

/// A price of a cycle, in fJ, at which energy no longer counts.
constexpr double kTimeAtAnyPrice = 1e9;

/// A plan takes time to make in proportion to its words, so a program with many gets fewer tries.
constexpr Int kManyWords = 400'000;
constexpr size_t kTries = 12;
constexpr size_t kTriesWithManyWords = 4;

/// No more gaps are filled once the plans tried have delivered this many words between them.
constexpr Int kMostDeliveredInAll = Int{1} << 26;

/// More would be faster on many cores, but a large plan takes half a gigabyte to place.
constexpr size_t kPlansAtOnce = 2;

/// Every access in the cheapest cell, every tape word straight from its port, and every tile busy.
Cost lower_bound_of(CodeView live_code, bool is_lowered_plan) {
  Work work = work_of(live_code);
  const Int tape = work.received + work.sent;
  // Lowering adds a copy for each tape word, which the plan itself does not make.
  if (is_lowered_plan) work.accesses = std::max(work.accesses - 2 * tape, tape);
  const int cheapest = access_energy(0, distance(cells_by_distance().front()));
  const Int at_a_port = ceil_div(std::max(work.received, work.sent), kColumns);
  return {
      .energy_fj = Uint128{static_cast<std::uint64_t>(work.accesses)} * cheapest + tape * kPortHops,
      .cycles = static_cast<Uint128>(std::max(ceil_div(work.accesses + tape, kTiles), at_a_port))};
}

/// Keeps every candidate's cost, and the best candidate itself.
class Contest {
 public:
  Contest(const OptimizeOptions& options, Cost source) : options_(options), source_(source) {}

  [[nodiscard]] bool allows(const Cost& cost) const {
    return cost.energy_fj <= options_.max_energy_fj.value_or(cost.energy_fj);
  }

  /// Among equals the earliest entry wins.
  void enter(FrontPoint point, Scored candidate) {
    points_.push_back(point);
    if (!allows(point.cost) || merit(point.cost).first > merit(source_).first) return;
    if (!best_ || merit(point.cost) < merit(best_->score.cost)) best_ = std::move(candidate);
  }

  [[nodiscard]] Optimized result(Cost lower_bound) && {
    keep_front(points_, &FrontPoint::cost);
    for (FrontPoint& point : points_) point.chosen = best_ && point.cost == best_->score.cost;
    return {source_, lower_bound, std::move(points_), std::move(best_)};
  }

 private:
  /// Less is better.
  [[nodiscard]] std::pair<Uint128, Uint128> merit(const Cost& cost) const {
    return options_.goal == Goal::energy ? std::pair(cost.energy_fj, cost.cycles)
                                         : std::pair(cost.cycles, cost.energy_fj);
  }

  const OptimizeOptions& options_;
  Cost source_;
  std::vector<FrontPoint> points_;
  std::optional<Scored> best_;
};

void enter_serial(Code live_code, const Program& source, bool for_benchmark, Contest& contest) {
  const Progress progress("placing words");
  auto [code, words] = repack(std::move(live_code), source.words);
  if (words > kMaxWords) return;
  Program program = program_of(code, words, source.metadata);
  if (for_benchmark && benchmark_scorer_objection(program)) {
    Program zeroed = program_of(with_early_writes(std::move(code), words), words, source.metadata);
    if (!benchmark_scorer_objection(zeroed)) program = std::move(zeroed);
  }
  Score score = score_program(program);
  const FrontPoint point{.kind = FrontPoint::Kind::serial, .cost = score.cost};
  contest.enter(point, {std::move(program), std::move(score)});
}

/// Builds and scores plans for a range of preferences.
class PlanSearch {
 public:
  PlanSearch(const Parallelizer& parallelizer, const Program& source, Contest& contest)
      : parallelizer_(parallelizer),
        metadata_(source.metadata),
        contest_(contest),
        tries_(source.words + Int(source.input_words) > kManyWords ? kTriesWithManyWords : kTries) {
  }

  /// Finds both ends of the front, and then fills its widest gaps.
  void sweep() {
    try_all({{0}, {kTimeAtAnyPrice}});
    for (size_t tried = 0; tried < tries_ && delivered_ < kMostDeliveredInAll;) {
      const std::vector<Preference> preferences = into_widest_gaps();
      if (preferences.empty()) return;
      try_all(preferences);
      tried += preferences.size();
    }
  }

  [[nodiscard]] bool found_any() const { return !trials_.empty(); }

  /// Spends what the fastest plan within the energy limit leaves of it on the heaviest piece.
  void approach_limit(Uint128 max_energy_fj) {
    if (!fastest_allowed()) return;
    const Trial base = *fastest_allowed();
    const double spare = static_cast<double>(max_energy_fj - base.cost.energy_fj) +
                         kEstimateError * static_cast<double>(max_energy_fj);
    std::multimap<double, size_t> faster;
    for (size_t choice = 0; choice < base.estimates.size(); ++choice) {
      const auto [energy_fj, cycles] = base.estimates[choice];
      const Estimate& now = base.estimates[base.choice];
      if (cycles < now.cycles && energy_fj <= now.energy_fj + spare) faster.emplace(cycles, choice);
    }
    std::vector<Preference> preferences;
    for (const auto& [cycles, choice] : faster) {
      if (preferences.size() < tries_)
        preferences.push_back({base.preference.fj_per_cycle, choice});
    }
    try_all(preferences);
  }

 private:
  static constexpr double kEstimateError = 0.04;

  struct Trial {
    Preference preference;
    std::vector<Estimate> estimates;  // of the heaviest piece
    size_t choice = 0;
    Cost cost;
  };

  /// A plan between two neighbours on the front is the cheapest at the price that makes them equal.
  /// A gap that holds the energy limit comes first.
  [[nodiscard]] std::vector<Preference> into_widest_gaps() const {
    std::vector<Trial> front = trials_;
    keep_front(front, &Trial::cost);
    std::map<std::pair<bool, double>, double, std::greater<>> prices;
    for (size_t at = 1; at < front.size(); ++at) {
      const Cost& slow = front[at - 1].cost;
      const Cost& fast = front[at].cost;
      const auto saved = static_cast<double>(slow.cycles - fast.cycles);
      const double price = static_cast<double>(fast.energy_fj - slow.energy_fj) / saved;
      const bool holds_limit = contest_.allows(slow) && !contest_.allows(fast);
      const double width = saved / static_cast<double>(slow.cycles);
      if (!prices_.contains(price)) prices[{holds_limit, width}] = price;
    }
    std::vector<Preference> preferences;
    for (const auto& [gap, price] : prices) {
      if (preferences.size() < kPlansAtOnce) preferences.push_back({price});
    }
    return preferences;
  }

  [[nodiscard]] const Trial* fastest_allowed() const {
    const Trial* best = nullptr;
    for (const Trial& trial : trials_) {
      if (!contest_.allows(trial.cost)) continue;
      const bool better = !best || trial.cost.cycles < best->cost.cycles ||
                          (trial.cost == best->cost &&
                           trial.preference.fj_per_cycle > best->preference.fj_per_cycle);
      if (better) best = &trial;
    }
    return best;
  }

  void try_all(const std::vector<Preference>& preferences) {
    Progress progress("scoring plans", preferences.size());
    for (size_t first = 0; first < preferences.size(); first += kPlansAtOnce) {
      const size_t count = std::min(kPlansAtOnce, preferences.size() - first);
      try_together(std::span(preferences).subspan(first, count));
      progress.advance(count);
    }
  }

  void try_together(std::span<const Preference> preferences) {
    std::vector<std::optional<Draft>> drafts(preferences.size());
    std::vector<std::optional<PlanScore>> scores(preferences.size());
    parallel_for(drafts.size(), [&](size_t k) { drafts[k] = parallelizer_.draft(preferences[k]); });
    std::vector<size_t> fresh;
    for (size_t k = 0; k < drafts.size(); ++k) {
      if (drafts[k] && costs_.try_emplace(drafts[k]->choices).second) fresh.push_back(k);
    }
    parallel_for(fresh.size(),
                 [&](size_t k) { scores[fresh[k]] = finish(drafts[fresh[k]]->plan); });
    for (size_t k = 0; k < drafts.size(); ++k) {
      prices_.insert(preferences[k].fj_per_cycle);
      if (drafts[k]) record(preferences[k], *std::move(drafts[k]), scores[k]);
    }
  }

  std::optional<PlanScore> finish(Plan& plan) const try {
    plan.metadata = metadata_;
    plan = assign_cells(std::move(plan));
    return score_plan(plan);
  } catch (const TooLarge&) {
    return std::nullopt;
  } catch (const InputError& error) {
    throw std::logic_error(fmt::format("the optimiser made an illegal plan: {}", error.what()));
  }

  void record(const Preference& preference, Draft draft, const std::optional<PlanScore>& score) {
    delivered_ += draft.delivered;
    std::optional<Cost>& cost = costs_[draft.choices];
    if (score) {
      cost = score->total;
      Score full = as_score(draft.plan, *score);
      contest_.enter(
          {.kind = FrontPoint::Kind::plan, .cost = *cost, .processors = score->processors},
          {std::move(draft.plan), std::move(full)});
    }
    if (cost)
      trials_.push_back({preference, draft.heaviest_estimates, draft.heaviest_choice, *cost});
  }

  const Parallelizer& parallelizer_;
  const std::string& metadata_;
  Contest& contest_;
  size_t tries_;
  Int delivered_ = 0;
  std::map<std::vector<size_t>, std::optional<Cost>> costs_;  // by a draft's choices
  std::set<double> prices_;
  std::vector<Trial> trials_;
};

/// False if none could be made.
bool enter_plans(Code live_code, const Program& source, const OptimizeOptions& options,
                 Contest& contest) {
  const std::optional<Parallelizer> parallelizer = [&] {
    const Progress progress("finding splits");
    return Parallelizer::of(std::move(live_code), source.words, options.limits);
  }();
  if (!parallelizer) return false;
  PlanSearch search(*parallelizer, source, contest);
  search.sweep();
  if (options.goal == Goal::time && options.max_energy_fj) {
    search.approach_limit(*options.max_energy_fj);
  }
  return search.found_any();
}

Json to_json(const Cost& cost) {
  return {{"energy_fj", exact_count(cost.energy_fj)}, {"cycles", exact_count(cost.cycles)}};
}

}  // namespace

Optimized optimize(Scored source, const OptimizeOptions& options) {
  const bool is_plan = std::holds_alternative<Plan>(source.runnable);
  if (is_plan && options.serial)
    bad_input("--serial needs a serialized program, and this is a plan");
  const Program program =
      is_plan ? lower(std::get<Plan>(source.runnable)) : std::get<Program>(source.runnable);
  const FrontPoint start{.cost = source.score.cost,
                         .processors = source.score.details.value("compute_processors", Int{1})};
  Contest contest(options, start.cost);
  contest.enter(start, std::move(source));

  Code live_code = without_dead_writes(code_of(program), program.words);
  const Cost bound = lower_bound_of(live_code, is_plan);
  enter_serial(live_code, program, options.serial, contest);
  const bool only_placed =
      !options.serial && !enter_plans(std::move(live_code), program, options, contest);
  Optimized result = std::move(contest).result(bound);
  result.only_placed = only_placed;
  return result;
}

Optimized optimize(Program source, const OptimizeOptions& options) {
  Score score = score_program(source);
  return optimize(Scored{std::move(source), std::move(score)}, options);
}

std::string_view name_of_kind(FrontPoint::Kind kind) {
  return kind == FrontPoint::Kind::source   ? "source"
         : kind == FrontPoint::Kind::serial ? "serial"
                                            : "plan";
}

Json to_json(const Optimized& optimized) {
  Json result = optimized.best ? grid::to_json(optimized.best->score) : Json::object();
  result["source"] = to_json(optimized.source);
  result["lower_bound"] = to_json(optimized.lower_bound);
  result["only_placed"] = optimized.only_placed;
  Json& front = result["front"] = Json::array();
  for (const FrontPoint& point : optimized.front) {
    front.push_back(to_json(point.cost));
    front.back().update(Json{{"kind", name_of_kind(point.kind)},
                             {"processors", point.processors},
                             {"chosen", point.chosen}});
  }
  return result;
}

}  // namespace tandem::grid::plan

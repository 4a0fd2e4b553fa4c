#include "grid/optimize/parallelizer.h"

#include <algorithm>
#include <deque>
#include <ranges>
#include <unordered_set>

#include "grid/optimize/dependence.h"
#include "grid/optimize/distribute.h"
#include "grid/optimize/interchange.h"
#include "grid/optimize/liveness.h"

namespace tandem::grid::plan {
namespace {

/// A loop with less than this share of the program's accesses stays on one tile.
constexpr Int kLeastShare = 4000;

/// Light statements are gathered until they touch this many words.
constexpr size_t kStretchWords = kTileWords / 2;

/// With fewer independent trips than this, splitting each trip may do better.
constexpr Int kManyTrips = 64;

constexpr Int kGoodGain = 32;
constexpr Int kFairGain = 12;
constexpr Int kPoorGain = 4;

constexpr Int kShortestRenamedLoop = 16;

/// Limits on cutting up loops that do not fit.
constexpr Int kMostCuts = 512;
constexpr Int kMostPoints = Int{1} << 29;
constexpr Int kPassesOfASearch = 64;  // over the words of a trip, however little its effort

/// Replaces `recv` and `send` by copies from and to the tape arrays.
void copy_tapes(Code& code, Address& input, Address& output) {
  for (Statement& statement : code) {
    if (statement.op == Op::recv) {
      statement = copy_of(statement.operands[0], input);
      ++input.word;
    } else if (statement.op == Op::send) {
      statement = copy_of(output, statement.operands[0]);
      ++output.word;
    } else if (statement.is_loop()) {
      const Work trip = work_of(statement.body);
      input.strides.push_back(trip.received);
      output.strides.push_back(trip.sent);
      copy_tapes(statement.body, input, output);
      input.strides.pop_back();
      output.strides.pop_back();
      input.word += trip.received * (statement.count - 1);
      output.word += trip.sent * (statement.count - 1);
    }
  }
}

std::vector<Use> sorted_uses(const AccessMap& map) {
  std::vector<Use> uses = map.uses();
  std::ranges::sort(uses, {}, &Use::word);
  return uses;
}

/// Whether most of a trip's work is outside any inner loop.
bool is_mostly_unrolled(const Statement& loop) {
  Int loose = 0;
  for (const Statement& inner : loop.body) loose += std::ssize(inner.operands);
  return 2 * loose > work_of(loop.body).accesses;
}

}  // namespace

class Parallelizer::Cutter {
 public:
  Cutter(Parallelizer& result, const ParallelLimits& limits, Int accesses)
      : result_(result), limits_(limits), accesses_(std::max<Int>(accesses, 1)) {}

  /// False if it gives up.
  bool cut(Code code) {
    pending_.append_range(std::views::as_rvalue(code));
    while (!pending_.empty()) {
      Statement statement = std::move(pending_.front());
      pending_.pop_front();
      take(std::move(statement));
      if (cuts_ > kMostCuts || points_ > kMostPoints || result_.words_ > kMaxPlanWords / 16) {
        return false;
      }
    }
    close_stretch();
    return true;
  }

 private:
  void take(Statement statement) {
    const AccessMap map(alone(statement));
    if (!map.can_list()) return replace_by(halves_of(statement));
    points_ += map.points();
    const Int accesses = work_of(alone(statement)).accesses;
    auto stage = std::make_unique<Stage>();
    stage->piece.uses = sorted_uses(map);
    const bool renames = accesses >= 2 * kShortestRenamedLoop && only_copies_input(statement);
    const bool heavy = accesses >= std::max(limits_.least_accesses, accesses_ / kLeastShare);
    if (!statement.is_loop() || (!renames && !heavy && stage->piece.uses.size() <= kStretchWords)) {
      return add_to_stretch(std::move(statement), stage->piece.uses);
    }
    stage->piece.code.push_back(std::move(statement));
    std::optional<Code> instead;
    if (renames) {
      stage->ways.push_back(by_renaming(stage->piece));
    } else {
      instead = add_ways(*stage, map, accesses);
    }
    if (instead) return replace_by(*std::move(instead));
    close_stretch();
    result_.stages_.push_back(std::move(stage));
  }

  /// Gives the stage its ways, or returns code that has better prospects than its loop.
  std::optional<Code> add_ways(Stage& stage, const AccessMap& map, Int accesses) {
    const Statement& loop = stage.piece.code[0];
    const auto add = [&](std::unique_ptr<Way> way) {
      if (way) stage.ways.push_back(std::move(way));
    };
    const bool independent = trips_are_independent(map, 0);
    if (independent) add(spread_out(stage.piece, map));
    if (!independent) {
      if (std::optional<Code> freed = freed_of_state(loop, map)) return freed;
    }
    const bool is_oversized = independent && stage.ways.empty();
    // Lockstep leaves each sequential loop of the body on one tile, so those bound its gain.
    if (is_oversized && (is_mostly_unrolled(loop) || has_sequential_loop(loop, kGoodGain))) {
      if (std::optional<Code> turned = interchanged(loop, result_.words_)) return turned;
    }
    if (!independent && loop.count <= kManyTrips && loop.body.size() > 1 && cuts_ < kMostCuts / 2 &&
        has_sequential_loop(loop, kPoorGain)) {
      return distributed(loop, map, result_.words_).value_or(halves_of(loop));
    }
    bool trip_is_too_large = false;
    if (stage.ways.empty() || loop.count < kManyTrips) {
      std::optional<LoopBody> body =
          loop_body_of(stage.piece.code, map, sequential_levels(loop), result_.words_);
      trip_is_too_large = body && !add_lockstep(stage, *std::move(body), accesses);
    }
    // With no loop taken as sequential, the outer two of a nest are split together.
    if (independent && loop.count < kManyTrips && perfect_nest(stage.piece.code).size() > 1 &&
        !gains(stage, accesses, 2 * kGoodGain)) {
      add_lockstep(stage, loop_body_of(stage.piece.code, map, 0, result_.words_).value(), accesses);
    }
    add(on_one_tile(stage.piece));
    if (!independent && !gains(stage, accesses, kFairGain)) {
      if (std::optional<Code> parts = distributed(loop, map, result_.words_)) return parts;
      if (std::optional<Code> parts = with_state_listed(loop, map, result_.words_)) return parts;
    }
    if (!stage.ways.empty()) return std::nullopt;
    return trip_is_too_large ? unrolled(loop, sequential_levels(loop)) : halves_of(loop);
  }

  /// The loop with its cheap state listed ahead, if nothing else holds its trips in order.
  std::optional<Code> freed_of_state(const Statement& loop, const AccessMap& map) {
    Int words = result_.words_;
    std::optional<Code> code = with_state_listed(loop, map, words);
    if (!code) return std::nullopt;
    const AccessMap freed(alone(code->back()));
    if (!freed.can_list() || !trips_are_independent(freed, 0)) return std::nullopt;
    result_.words_ = words;
    return code;
  }

  /// False if one trip fits no cluster.
  bool add_lockstep(Stage& stage, LoopBody body, Int accesses) {
    const double share = static_cast<double>(accesses) / static_cast<double>(accesses_);
    const auto effort = static_cast<Int>(share * static_cast<double>(limits_.effort));
    const Int end = body.end;
    points_ += kPassesOfASearch * std::ssize(body.uses);
    auto way = in_lockstep(stage.piece, std::move(body), result_.tapes_.centre(), effort);
    if (!way) return false;
    result_.words_ = end;
    stage.ways.push_back(std::move(way));
    return true;
  }

  /// Each trip counts as a cut, so a long loop ends the attempt at once.
  Code unrolled(const Statement& loop, size_t levels) {
    cuts_ += loop.count;
    Code code;
    for (Int trip = 0; trip < loop.count && cuts_ <= kMostCuts; ++trip) {
      const Code body = body_at(loop, trip);
      code.append_range(levels > 1 ? unrolled(body[0], levels - 1) : body);
    }
    return code;
  }

  /// Whether one of a stage's ways is `factor` times as fast as a single tile.
  static bool gains(const Stage& stage, Int accesses, Int factor) {
    return std::ranges::any_of(stage.ways, [&](const std::unique_ptr<Way>& way) {
      return way->fewest_cycles() * static_cast<double>(factor) <= static_cast<double>(accesses);
    });
  }

  /// Whether an inner loop with dependent trips is heavy, and is 1/`share` or more of the work.
  [[nodiscard]] bool has_sequential_loop(const Statement& loop, Int share) const {
    const Code body = body_at(loop, 0);
    const Int heavy = std::max({limits_.least_accesses, accesses_ / kLeastShare / loop.count,
                                work_of(body).accesses / share});
    return std::ranges::any_of(body, [&](const Statement& inner) {
      return inner.is_loop() && work_of(alone(inner)).accesses >= heavy &&
             !trips_are_independent(AccessMap(alone(inner)), 0);
    });
  }

  [[nodiscard]] bool only_copies_input(const Statement& statement) const {
    const Hull input{result_.tapes_.first_input, result_.tapes_.first_output() - 1};
    bool all = true;
    for_each_instruction(alone(statement), [&](const Statement& instruction, auto) {
      const Int source = instruction.operands[0].word;
      all = all && instruction.op == Op::copy && source >= input.low && source <= input.high;
    });
    return all;
  }

  void replace_by(Code code) {
    ++cuts_;
    pending_.prepend_range(std::views::as_rvalue(code));
  }

  void add_to_stretch(Statement statement, std::span<const Use> uses) {
    if (stretch_words_.size() >= kStretchWords) close_stretch();
    for (const Use& use : uses) stretch_words_.insert(use.word);
    stretch_.push_back(std::move(statement));
  }

  void close_stretch() {
    if (stretch_.empty()) return;
    Stage& stage = *result_.stages_.emplace_back(std::make_unique<Stage>());
    stage.piece.code = std::exchange(stretch_, {});
    stage.piece.uses = sorted_uses(AccessMap(stage.piece.code));
    stage.ways.push_back(on_one_tile(stage.piece));
    stretch_words_.clear();
  }

  Parallelizer& result_;
  const ParallelLimits& limits_;
  Int accesses_;
  std::deque<Statement> pending_;
  Code stretch_;
  std::unordered_set<Int> stretch_words_;
  Int cuts_ = 0;
  Int points_ = 0;
};

std::optional<Parallelizer> Parallelizer::of(Code code, Int words, const ParallelLimits& limits) {
  const Work work = work_of(code);
  Parallelizer result;
  result.tapes_ = {.first_input = words, .inputs = work.received, .outputs = work.sent};
  result.words_ = result.tapes_.end();
  if (result.words_ > limits.words) return std::nullopt;
  Address input{.word = result.tapes_.first_input};
  Address output{.word = result.tapes_.first_output()};
  copy_tapes(code, input, output);
  if (!Cutter(result, limits, work.accesses).cut(std::move(code))) return std::nullopt;
  result.find_deaths();
  Int most = 0;
  for (const std::unique_ptr<Stage>& stage : result.stages_) {
    const Int accesses = work_of(stage->piece.code).accesses;
    if (accesses > most) result.heaviest_ = stage.get();
    most = std::max(most, accesses);
  }
  return result;
}

void Parallelizer::find_deaths() {
  LiveWords live(words_);
  if (tapes_.outputs > 0) live.add({tapes_.first_output(), tapes_.end() - 1});
  for (const std::unique_ptr<Stage>& stage : std::views::reverse(stages_)) {
    for (const Use& use : stage->piece.uses) {
      if (!live.has(use.word)) stage->dying.push_back(use.word);
    }
    live.step_back(stage->piece.uses);
  }
}

std::optional<Draft> Parallelizer::draft(const Preference& preference) const try {
  Draft draft;
  Assembly assembly(tapes_, words_);
  for (const std::unique_ptr<Stage>& stage : stages_) {
    std::vector<Estimate> estimates;
    std::vector<std::pair<const Way*, size_t>> options;
    for (const std::unique_ptr<Way>& way : stage->ways) {
      for (size_t choice = 0; const Estimate& estimate : way->estimates(assembly)) {
        estimates.push_back(estimate);
        options.emplace_back(way.get(), choice++);
      }
    }
    const auto price = [&](const Estimate& e) { return e.price(preference.fj_per_cycle); };
    size_t chosen = std::ranges::min_element(estimates, {}, price) - estimates.begin();
    if (stage.get() == heaviest_) {
      chosen = draft.heaviest_choice = preference.heaviest_choice.value_or(chosen);
      draft.heaviest_estimates = estimates;
    }
    options[chosen].first->add_to(assembly, options[chosen].second);
    draft.choices.push_back(chosen);
    for (const Int word : stage->dying) assembly.release(word);
  }
  draft.delivered = assembly.delivered();
  draft.plan = std::move(assembly).finish();
  return draft;
} catch (const NoRoom&) {
  return std::nullopt;
}

}  // namespace tandem::grid::plan

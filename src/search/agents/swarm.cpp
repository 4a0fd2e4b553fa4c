#include "search/agents/swarm.h"

#include <atomic>
#include <ranges>

#include "core/error.h"
#include "core/interrupt.h"
#include "core/progress.h"
#include "core/text.h"
#include "search/agents/call_log.h"
#include "search/agents/prompt.h"
#include "search/environment.h"

namespace tandem::search {
namespace {

/// The rest of a reservation is for the request that is under way when the allowance runs out.
constexpr double kAllowanceShare = 0.8;
constexpr double kFirstWaitSeconds = 1;
constexpr double kLongestWaitSeconds = 600;
/// An agent that fails this often in a row would only burn the budget.
constexpr int kMaxFailures = 3;
constexpr size_t kMaxSummaryBytes = 200;

/// What the workers share.
struct Swarm {
  Run& run;
  const SwarmPlan& plan;
  const TurnTaker& take_turn;
  const Deadline& deadline;
  Budget budget{run.store(), plan.budget};
  Progress progress{"iterations", plan.iterations == SIZE_MAX ? 0 : plan.workers * plan.iterations};
  std::atomic<bool> out_of_money = false, any_done = false, any_failed = false;
  std::atomic<bool> any_unmeasured = false;
  std::atomic<size_t> gave_up = 0;
};

class Worker {
 public:
  Worker(Swarm& swarm, int64_t number, const std::vector<Call>& earlier_calls)
      : swarm_(swarm), store_(swarm.run.store()), number_(number), name_(worker_name(number)) {
    for (const Call& call : earlier_calls) {
      if (call.worker != number) continue;
      cut_short_ = !call.used_iteration();
      iterations_ += call.used_iteration() ? 1 : 0;
      if (call.candidate) left_.insert(*call.candidate);
    }
    swarm.progress.advance(iterations_);
  }

  void work() {
    take_stock();
    double wait = kFirstWaitSeconds;
    while (iterations_ < swarm_.plan.iterations && !swarm_.deadline.passed()) {
      if (failures_ >= kMaxFailures) {
        announce(fmt::format("{} gives up", name_));
        ++swarm_.gave_up;
        return;
      }
      const auto reservation = swarm_.budget.reserve();
      if (!reservation) {
        swarm_.out_of_money = true;
        return;
      }
      const std::string outcome = call(*reservation);
      const bool measured = take_stock();
      if (outcome == kOutage) {
        announce(fmt::format("{}: the model is away; trying again in {:g} s", name_, wait));
        pause_for(std::chrono::duration<double>(swarm_.deadline.clamp(wait)));
        wait = std::min(2 * wait, kLongestWaitSeconds);
        continue;
      }
      wait = kFirstWaitSeconds;
      failures_ = outcome == kDone && measured ? 0 : failures_ + 1;
      if (outcome == kRefused) failures_ = kMaxFailures;
      if (cut_short_) continue;
      (outcome == kFailed ? swarm_.any_failed : swarm_.any_done) = true;
      ++iterations_;
      swarm_.progress.advance();
    }
  }

 private:
  [[nodiscard]] bool owns(const Candidate& candidate) const {
    return candidate.author == name_ || left_.contains(candidate.id);
  }

  /// A tool that fails on one agent's machine must not end everyone's night.
  bool try_to_measure(CandidateId id) {
    try {
      swarm_.run.measure(id);
      return true;
    } catch (const ToolError& error) {
      announce(fmt::format("candidate {} stays pending: {}", id, error.what()));
      unmeasured_.insert(id);
      swarm_.any_unmeasured = true;
      return false;
    }
  }

  /// Measures what this worker left pending, and notes its best. False if a tool failed.
  bool take_stock() {
    check_interrupt();
    bool measured = true;
    for (const Candidate& one : store_.candidates()) {
      if (one.pending() && owns(one) && !unmeasured_.contains(one.id)) {
        measured &= try_to_measure(one.id);
      }
    }
    best_ = read_standings(store_).best_of([&](const Candidate& one) { return owns(one); });
    write_best_diff(store_, best_, store_.folder() / "workers" / fmt::to_string(number_));
    return measured;
  }

  Turn prepare(const Budget::Reservation& reservation) {
    const SwarmPlan& plan = swarm_.plan;
    const std::vector<std::string> angles = swarm_.run.target().angles();
    const Assignment assignment{
        .task = plan.task,
        .angle = angles.empty() ? "none" : angles[size_t(number_ - 1) % angles.size()],
        .start = best_.value_or(kControlId),
        .continued = cut_short_,
        .allowance_usd = kAllowanceShare * std::min(plan.budget.call_usd, reservation.usd),
        .seconds = std::max(1.0, swarm_.deadline.clamp(plan.call_seconds))};
    if (!cut_short_) store_.save_workspace(name_, store_.machine(assignment.start));
    return {.id = reservation.id,
            .agent = plan.agent,
            .prompt = Redactor()(write_prompt(store_, read_standings(store_), assignment)),
            .worker = number_,
            .iteration = int64_t(iterations_) + 1,
            .reserved_usd = reservation.usd,
            .allowance_usd = assignment.allowance_usd,
            .seconds = assignment.seconds};
  }

  /// Calls the agent, settles and records the call, and returns its outcome.
  std::string call(const Budget::Reservation& reservation) {
    const Turn turn = prepare(reservation);
    begin_call(store_, turn);
    TurnResult result = swarm_.take_turn(swarm_.run, turn);
    const double usd =
        result.cost_known ? result.seen_usd : std::max(result.seen_usd, reservation.usd);
    swarm_.budget.settle(reservation, usd);

    // The end of the run's hours is no fault of the agent's.
    const bool out_of_time = result.outcome != kDone && swarm_.deadline.passed();
    if (out_of_time) result.outcome = kInterrupted;
    cut_short_ = !Call{.outcome = result.outcome}.used_iteration();
    const std::string words(trim(printable(result.note.substr(0, kMaxSummaryBytes))));
    store_.database().transaction([&] {
      std::optional<CandidateId> left;
      if (!cut_short_ || out_of_time) {
        left = store_.add({.machine = store_.workspace(name_), .author = name_, .summary = words});
        left_.insert(*left);
      }
      end_call(store_, reservation.id, result, left);
    });
    announce(fmt::format("{}, iteration {}: {}, ${:.2f}{}  {}", name_, turn.iteration,
                         result.outcome, usd, result.cost_known ? "" : " (cost unknown)", words));
    return result.outcome;
  }

  Swarm& swarm_;
  RunStore& store_;
  int64_t number_;
  std::string name_;
  size_t iterations_ = 0;
  int failures_ = 0;  ///< in a row
  bool cut_short_ = false;
  std::set<CandidateId> left_, unmeasured_;
  std::optional<CandidateId> best_;
};

}  // namespace

Ending run_swarm(Run& run, const SwarmPlan& plan, const TurnTaker& take_turn,
                 const Deadline& deadline) {
  close_abandoned_calls(run.store());
  const std::vector<Call> calls = read_calls(run.store());
  Swarm swarm{.run = run, .plan = plan, .take_turn = take_turn, .deadline = deadline};
  run_workers(plan.workers, [&](size_t index) { Worker(swarm, int64_t(index) + 1, calls).work(); });
  if (swarm.any_unmeasured) return Ending::tools_failed;
  if (swarm.gave_up == plan.workers || (swarm.any_failed && !swarm.any_done)) {
    return Ending::agents_failed;
  }
  if (swarm.out_of_money) return Ending::out_of_money;
  return deadline.passed() ? Ending::out_of_time : Ending::done;
}

}  // namespace tandem::search

#include "grid/plan/usage.h"

#include <algorithm>

#include "core/error.h"

namespace tandem::grid::plan {
namespace {

/// A bit for each loop that moves a side.
std::uint64_t movers(const Side& side) {
  std::uint64_t loops = 0;
  for (size_t depth = 0; depth < side.strides.size(); ++depth) {
    if (side.strides[depth] != 0) loops |= std::uint64_t{1} << depth;
  }
  return loops;
}

bool moved_by_all(const Side& side, std::uint64_t loops) { return (movers(side) & loops) == loops; }

bool anything_moved_by_all(const Repeat& repeat, std::uint64_t loops) {
  return std::ranges::any_of(repeat.body, [&](const Phase& phase) {
    if (const auto* inner = phase.as<Repeat>()) return anything_moved_by_all(*inner, loops);
    const auto* exchange = phase.as<Exchange>();
    return exchange && std::ranges::any_of(exchange->transfers, [&](const Transfer& transfer) {
             return moved_by_all(transfer.from, loops) || moved_by_all(transfer.to, loops);
           });
  });
}

}  // namespace

Usage::Usage(const Plan& plan) : plan_(plan) {
  for (const Code& kernel : plan.kernels) kernels_.emplace_back(kernel);
}

void Usage::visit(size_t phase, const Visitor& visitor) {
  visitor_ = &visitor;
  position_ = {.path = {phase}};
  moving_.clear();
  visit_phase(plan_.body[phase]);
}

void Usage::visit_phase(const Phase& phase) {
  if (const auto* repeat = phase.as<Repeat>()) {
    visit_repeat(*repeat);
  } else if (const auto* compute = phase.as<Compute>(); compute && later_trips_ == 0) {
    for (const Task& task : compute->tasks) visit_task(phase, task);
  } else if (const auto* tape = phase.as<Tape>()) {
    for (const TapeRun& run : tape->runs) {
      visit_side(phase, {.tile = run.tile, .words = run.words}, tape->op == Op::recv);
    }
  } else if (const auto* exchange = phase.as<Exchange>()) {
    visit_exchange(phase, *exchange);
  }
}

void Usage::visit_exchange(const Phase& phase, const Exchange& exchange) {
  const auto visit_all = [&](const auto& transfers) {
    spend(std::ssize(transfers));
    for (const Transfer& transfer : transfers) {
      if (!transfer.after) visit_side(phase, transfer.from, false);
      visit_side(phase, transfer.to, true);
    }
    for (const Transfer& transfer : transfers) {
      if (transfer.after) visit_side(phase, transfer.from, false);
    }
  };
  if (later_trips_ != 0) return visit_all(moving_[&exchange]);
  visit_all(exchange.transfers);
  for (const Transfer& transfer : exchange.transfers) {
    if ((movers(transfer.from) | movers(transfer.to)) != 0)
      moving_[&exchange].emplace_back(transfer);
  }
}

void Usage::visit_repeat(const Repeat& repeat) {
  const std::uint64_t outer = later_trips_;
  const std::uint64_t with_this = outer | (std::uint64_t{1} << trips_.size());
  const Int distinct_trips = anything_moved_by_all(repeat, with_this) ? repeat.count : 1;
  position_.counts.push_back(repeat.count);
  position_.path.push_back(0);
  for (trips_.push_back(0); trips_.back() < distinct_trips; ++trips_.back()) {
    later_trips_ = trips_.back() == 0 ? outer : with_this;
    spend(std::ssize(repeat.body));
    for (size_t index = 0; index < repeat.body.size(); ++index) {
      position_.path.back() = index;
      visit_phase(repeat.body[index]);
    }
  }
  later_trips_ = outer;
  trips_.pop_back();
  position_.path.pop_back();
  position_.counts.pop_back();
}

void Usage::visit_task(const Phase& phase, const Task& task) {
  const AccessMap& kernel = kernels_[task.kernel];
  if (!kernel.can_list(task.trips)) {
    throw TooLarge(fmt::format(
        "{}: kernel {} is too complex: a task may span {} words and have {} operand points",
        position_.name(), task.kernel, AccessMap::kMaxSpan, AccessMap::kMaxPoints));
  }
  spend(kernel.points(task.trips));
  uses_ = kernel.uses(task.trips);
  if (const Int runs = position_.runs(); runs > 1) {
    for (Use& use : uses_) use.count *= runs;
  }
  (*visitor_)({position_, phase, task.tile, uses_});
}

void Usage::visit_side(const Phase& phase, const Side& side, bool writes) {
  if (!moved_by_all(side, later_trips_)) return;
  Int count = 1;
  for (size_t depth = 0; depth < trips_.size(); ++depth) {
    if (depth >= side.strides.size() || side.strides[depth] == 0) count *= position_.counts[depth];
  }
  const Int moved = shift(side.strides, trips_);
  uses_.clear();
  for_each_number(side.words, [&](Int word) {
    uses_.push_back({.word = word + moved, .count = count, .exposed = !writes, .written = writes});
  });
  spend(std::ssize(uses_));
  (*visitor_)({position_, phase, side.tile, uses_});
}

void Usage::spend(Int work) {
  work_ += work;
  if (work_ > kMaxPlanWork) {
    throw TooLarge(fmt::format(
        "{}: the plan is too complex: its distinct phases touch words more than {} times",
        position_.name(), kMaxPlanWork));
  }
}

}  // namespace tandem::grid::plan

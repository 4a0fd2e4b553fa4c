#include "grid/plan/trace.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "grid/plan/schedule.h"

namespace tandem::grid::plan {
namespace {

/// Thrown through the tracer when its sink wants no more.
struct Stopped : std::exception {};

struct Extent {
  Uint128 lines = 0;
  Uint128 cycles = 0;
};

class Tracer {
 public:
  Tracer(const Plan& plan, Uint128 first, const TraceSink& sink)
      : plan_(plan), sink_(sink), to_skip_(first) {}

  void trace(const Phase& phase) {
    if (const auto* place = phase.as<Place>()) {
      at_.cells.apply(*place);
    } else if (const auto* tape = phase.as<Tape>()) {
      trace_tape(*tape, at_, [&](const TraceLine& line) { emit(line); });
    } else if (const auto* compute = phase.as<Compute>()) {
      trace_compute(*compute);
    } else if (const auto* exchange = phase.as<Exchange>()) {
      for (Int round = skip_repeats(phase, exchange->rounds); round < exchange->rounds; ++round) {
        trace_round(*exchange, round, at_, [&](const TraceLine& line) { emit(line); });
      }
    } else if (const auto* repeat = phase.as<Repeat>()) {
      for (at_.trips.push_back(skip_repeats(phase, repeat->count));
           at_.trips.back() < repeat->count; ++at_.trips.back()) {
        for (const Phase& inner : repeat->body) trace(inner);
      }
      at_.trips.pop_back();
    }
  }

 private:
  void emit(const TraceLine& line) {
    if (to_skip_ > 0) {
      --to_skip_;
    } else if (!sink_(line)) {
      throw Stopped();
    }
  }

  /// Skips as many of `count` equal repeats as lie wholly before the first line, and says how many.
  Int skip(const Extent& each, Int count, Cycle& now) {
    const Uint128 repeats =
        each.lines == 0 ? count : std::min<Uint128>(to_skip_ / each.lines, count);
    to_skip_ -= repeats * each.lines;
    now += repeats * each.cycles;
    return static_cast<Int>(repeats);
  }

  Int skip_repeats(const Phase& phase, Int count) {
    const Extent all = extent_of(phase);
    return skip({all.lines / count, all.cycles / count}, count, at_.now);
  }

  Extent extent_of(const Phase& phase) {
    if (const auto known = extents_.find(&phase); known != extents_.end()) return known->second;
    Extent extent;
    if (const auto* compute = phase.as<Compute>()) {
      std::map<Tile, Uint128> cycles;
      for (const Task& task : compute->tasks) {
        const Work work = work_of(plan_, task);
        extent.lines += work.instructions;
        extent.cycles = std::max(extent.cycles, cycles[task.tile] += work.accesses);
      }
    } else if (const auto* exchange = phase.as<Exchange>()) {
      for (const Transfer& transfer : exchange->transfers)
        extent.lines += length(transfer.to.words);
      extent.cycles = *schedule_round(*exchange) * exchange->rounds;
    } else if (const auto* repeat = phase.as<Repeat>()) {
      for (const Phase& inner : repeat->body) {
        extent.lines += extent_of(inner).lines * repeat->count;
        extent.cycles += extent_of(inner).cycles * repeat->count;
      }
    }
    return extents_[&phase] = extent;
  }

  void trace_compute(const Compute& compute) {
    const Cycle start = at_.now;
    std::map<Tile, Cycle> clocks;
    for (const Task& task : compute.tasks) {
      Cycle& clock = clocks.try_emplace(task.tile, start).first->second;
      if (skip(extent_of(work_of(plan_, task)), 1, clock) == 0) {
        std::vector<Int> trips;
        trace_code(restricted(plan_.kernels[task.kernel], task.trips), task.tile, trips, clock);
      }
      at_.now = std::max(at_.now, clock);
    }
  }

  static Extent extent_of(const Work& work) {
    return {static_cast<Uint128>(work.instructions), static_cast<Uint128>(work.accesses)};
  }

  void trace_code(CodeView code, Tile tile, std::vector<Int>& trips, Cycle& clock) {
    for (const Statement& statement : code) {
      if (statement.is_loop()) {
        const Int first =
            to_skip_ == 0 ? 0 : skip(extent_of(work_of(statement.body)), statement.count, clock);
        for (trips.push_back(first); trips.back() < statement.count; ++trips.back()) {
          trace_code(statement.body, tile, trips, clock);
        }
        trips.pop_back();
        continue;
      }
      TraceLine line{tile, statement.op, statement.predicate, statement.imm};
      for (const Address& address : statement.operands) {
        const Int word = address.word + shift(address.strides, trips);
        line.accesses.push_back({.at = at_.cells.location_of(tile, word), .slot = clock++});
      }
      emit(line);
    }
  }

  const Plan& plan_;
  const TraceSink& sink_;
  Uint128 to_skip_;
  Moment at_;
  std::map<const Phase*, Extent> extents_;
};

std::vector<Cycle> cycles_from(Cycle first, int count) {
  std::vector<Cycle> cycles(count);
  std::ranges::iota(cycles, first);
  return cycles;
}

/// An access that no word of another holds up.
TraceAccess access_from(Tile issuer, Location at, Cycle start, bool writes) {
  const int links = links_between(issuer, at.tile);
  if (links == 0) return {.at = at, .slot = start};
  const Cycle slot = start + links + (writes ? 1 : 0);
  return {at, slot, {cycles_from(start, links), cycles_from((writes ? start : slot) + 1, links)}};
}

}  // namespace

void trace_tape(const Tape& tape, Moment& at, const std::function<void(const TraceLine&)>& take) {
  std::vector<Cycle> clocks(kColumns, at.now);
  for (const TapeRun& run : tape.runs) {
    const int links = run.tile.j + 1;
    const bool receives = tape.op == Op::recv;
    Cycle& clock = clocks[run.tile.i];
    for_each_number(run.words, [&](Int word) {
      const TraceAccess access{.at = at.cells.location_of(run.tile, word),
                               .slot = receives ? clock + links : clock,
                               .words = {cycles_from(receives ? clock : clock + 1, links)}};
      take({.tile = run.tile, .op = tape.op, .accesses = {access}});
      clock += links + 1;
    });
  }
  at.now = std::ranges::max(clocks);
}

void trace_round(const Exchange& exchange, Int round, Moment& at,
                 const std::function<void(const TraceLine&)>& take) {
  std::vector<std::array<std::vector<Int>, 2>> words;
  words.reserve(exchange.transfers.size());
  for (const Transfer& transfer : exchange.transfers) {
    words.push_back({expand(transfer.from.words), expand(transfer.to.words)});
  }
  TraceLine line{.op = Op::copy, .accesses = std::vector<TraceAccess>(2)};
  const Int cycles = *schedule_round(exchange, [&](const ScheduledCopy& copy) {
    const Transfer& transfer = exchange.transfers[copy.transfer];
    line.tile = transfer.issuer();
    for (const bool writes : {false, true}) {
      const Side& side = writes ? transfer.to : transfer.from;
      const std::vector<Int>& list = words[copy.transfer][writes ? 1 : 0];
      const Int word = list[std::ssize(list) / exchange.rounds * round + copy.position];
      const Location cell = at.cells.location_of(side.tile, word + shift(side.strides, at.trips));
      const Cycle start = at.now + (writes ? copy.write_at : copy.read_at);
      line.accesses[writes ? 1 : 0] = access_from(line.tile, cell, start, writes);
    }
    take(line);
  });
  at.now += cycles;
}

void trace_plan(const Plan& plan, Uint128 first, const TraceSink& sink) try {
  Tracer tracer(plan, first, sink);
  for (const Phase& phase : plan.body) tracer.trace(phase);
} catch (const Stopped&) {
  return;
}

}  // namespace tandem::grid::plan

#include "grid/plan/verify.h"

#include "core/progress.h"
#include "grid/histogram.h"
#include "grid/placement.h"
#include "grid/plan/computation.h"
#include "grid/plan/trace.h"
#include "grid/pricing.h"
#include "grid/wire_checker.h"

namespace tandem::grid::plan {
namespace {

Uint128 energy_of(Cell cell) { return Uint128{2} * distance(cell); }

/// The cost of the lines that `produce` gives to its argument, apart from that of their cells.
template <typename Produce>
Cost cost_of_wires(Replay& replay, Produce produce) {
  WireChecker checker({.cells_start_written = true});
  Uint128 in_cells = 0;
  produce([&](const TraceLine& line) {
    checker.add(line);
    for (const TraceAccess& access : line.accesses) in_cells += energy_of(access.at.cell);
  });
  const WireReport report = checker.finish();
  ++replay.phases;
  replay.instructions += report.instructions;
  return {report.cost.energy_fj - in_cells, report.cost.cycles};
}

class PlanReplayer {
 public:
  explicit PlanReplayer(const Plan& plan) : plan_(plan) {}

  Replay run() {
    Progress progress("replaying phases", plan_.body.size());
    for (size_t index = 0; index < plan_.body.size(); ++index, progress.advance()) {
      Position top{.path = {index}};
      for_each_phase(plan_.body[index], top, [&](const Phase& phase, const Position& position) {
        at_.trips.assign(position.counts.size(), 0);
        at_.now = 0;
        if (const auto* place = phase.as<Place>()) at_.cells.apply(*place);
        if (const auto* tape = phase.as<Tape>()) add(*tape);
        if (const auto* compute = phase.as<Compute>()) add(*compute, position);
        if (const auto* exchange = phase.as<Exchange>()) add(*exchange, position);
      });
    }
    return replay_;
  }

 private:
  /// The energy of the cells that a word visits as loops of these counts move it.
  Uint128 cell_energy(Tile tile, Int word, std::span<const Int> strides,
                      std::span<const Int> counts) {
    if (counts.empty()) return energy_of(at_.cells.location_of(tile, word).cell);
    const Int stride = strides.empty() ? 0 : strides[0];
    const auto inner = [&](Int moved) {
      return cell_energy(tile, moved, strides.subspan(strides.empty() ? 0 : 1), counts.subspan(1));
    };
    if (stride == 0) return inner(word) * counts[0];
    Uint128 total = 0;
    for (Int trip = 0; trip < counts[0]; ++trip) total += inner(word + trip * stride);
    return total;
  }

  void add_cells(const Side& side, std::span<const Int> counts) {
    for_each_number(side.words, [&](Int word) {
      replay_.cost.energy_fj += cell_energy(side.tile, word, side.strides, counts);
    });
  }

  void add(const Tape& tape) {
    replay_.cost += cost_of_wires(replay_, [&](const auto& take) { trace_tape(tape, at_, take); });
    for (const TapeRun& run : tape.runs) add_cells({run.tile, run.words}, {});
  }

  void add(const Exchange& exchange, const Position& position) {
    const Cost round =
        cost_of_wires(replay_, [&](const auto& take) { trace_round(exchange, 0, at_, take); });
    replay_.cost += round * exchange.rounds * position.runs();
    for (const Transfer& transfer : exchange.transfers) {
      add_cells(transfer.from, position.counts);
      add_cells(transfer.to, position.counts);
    }
  }

  void add(const Compute& compute, const Position& position) {
    Cost once;
    std::map<Tile, Uint128> busy;
    for (const Task& task : compute.tasks) {
      Uint128& cycles = busy[task.tile];
      const Code code = restricted(plan_.kernels[task.kernel], task.trips);
      for_each_operand(code, [&](const Address& address, std::span<const Int> counts) {
        once.energy_fj += cell_energy(task.tile, address.word, address.strides, counts);
        cycles += std::ranges::fold_left(counts, Uint128{1}, std::multiplies{});
      });
      once.cycles = std::max(once.cycles, cycles);
    }
    replay_.cost += once * position.runs();
  }

  const Plan& plan_;
  Moment at_;
  Replay replay_;
};

/// A program's accesses, replayed as the plan phases that do the same.
class ProgramReplayer {
 public:
  explicit ProgramReplayer(const Program& program) : program_(program) {}

  Replay run() {
    add_words(AccessKind::reads);
    add_words(AccessKind::writes);
    for (int port = 0; port < kColumns; ++port) {
      add_port(Op::recv, port, words_at_port(program_.input_words, port));
      add_port(Op::send, port, words_at_port(program_.output_words, port));
    }
    return replay_;
  }

 private:
  static Moment with_two_words(Tile tile) {
    Moment at;
    at.cells.apply({{{tile, {{0}}, {{0}}}, {kCentre, {{1}}, {{1}}}}});
    return at;
  }

  /// One access to `tile`: a copy between it and the centre, less the cycle of the other access.
  Cost wires_to(Tile tile, bool writes) {
    const Side far{tile, {{0}}};
    const Side near{kCentre, {{1}}};
    const Exchange copy{{{writes ? near : far, writes ? far : near, writes}}};
    Moment at = with_two_words(tile);
    Cost cost = cost_of_wires(replay_, [&](const auto& take) { trace_round(copy, 0, at, take); });
    --cost.cycles;
    return cost;
  }

  void add_words(AccessKind kind) {
    const std::vector<std::uint64_t> counts = count_accesses(program_, kind);
    for (const PlacedTile& placed : placed_tiles()) {
      Uint128 accesses = 0;
      const Int end = std::min(placed.end_address, program_.words + 1);
      for (Int address = placed.first_address; address < end; ++address) {
        accesses += counts[address];
        replay_.cost.energy_fj +=
            counts[address] * energy_of(cells_by_distance()[placed.rank_of(address)]);
      }
      if (accesses > 0)
        replay_.cost += wires_to(placed.tile, kind == AccessKind::writes) * accesses;
    }
  }

  void add_port(Op op, int port, Uint128 words) {
    if (words == 0) return;
    const Tile tile{port, 0};
    const Tape tape{op, {{.tile = tile, .words = {{0}}}}};
    Moment at = with_two_words(tile);
    Cost each = cost_of_wires(replay_, [&](const auto& take) { trace_tape(tape, at, take); });
    each += wires_to(tile, op == Op::send);
    each.energy_fj += 2 * energy_of(kStage);
    replay_.cost += each * words;
  }

  const Program& program_;
  Replay replay_;
};

}  // namespace

Replay replay(const Plan& plan) { return PlanReplayer(plan).run(); }
Replay replay(const Program& program) { return ProgramReplayer(program).run(); }

Verification verify(const Document& document) {
  const Scored scored = read_scored(document);
  Verification result{.score = scored.score};
  try {
    result.replay = std::visit([](const auto& code) { return replay(code); }, scored.runnable);
  } catch (const IllegalSchedule& error) {
    result.objection = error.what();
    return result;
  }
  if (const Cost found = result.replay.cost; found != result.score.cost) {
    result.objection =
        fmt::format("the replay takes {} fJ and {} cycles", found.energy_fj, found.cycles);
  }
  return result;
}

Json to_json(const Verification& verification) {
  Json result = grid::to_json(verification.score);
  result["confirmed"] = !verification.objection;
  result["replayed_phases"] = verification.replay.phases;
  result["replayed_instructions"] = exact_count(verification.replay.instructions);
  if (verification.objection) result["reason"] = *verification.objection;
  return result;
}

}  // namespace tandem::grid::plan

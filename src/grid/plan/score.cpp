#include "grid/plan/score.h"

#include <algorithm>
#include <bitset>

#include "core/error.h"
#include "grid/parallel.h"
#include "grid/plan/cell_map.h"
#include "grid/plan/exchange_times.h"
#include "grid/plan/shape.h"
#include "grid/plan/usage.h"

namespace tandem::grid::plan {
namespace {

struct TileState {
  CellMap cells;
  std::bitset<kTileWords> written;
  std::vector<std::uint32_t> last_transfer;  // that wrote each cell, counted from 1
};

/// Calls `visit(word)` for every word that a side names on any trip.
template <typename Visit>
void for_each_word_ever(const Side& side, std::span<const Int> counts, Visit&& visit) {
  std::vector<Sweep> sweeps;
  for (size_t depth = 0; depth < side.strides.size(); ++depth) {
    const Int stride = side.strides[depth];
    if (stride != 0) sweeps.push_back({.count = counts[depth], .stride = stride});
  }
  for_each_point(sweeps, 0, 0, [&](Int moved, Int) {
    for_each_number(side.words, [&](Int word) { visit(word + moved); });
  });
}

/// Works out all but the time of the exchanges.
class Scorer {
 public:
  explicit Scorer(const Plan& plan) : plan_(plan), usage_(plan) {}

  PlanScore run() {
    for (size_t index = 0; index < plan_.body.size(); ++index) {
      score_.phases.emplace_back();
      usage_.visit(index, [&](const Usage::Batch& batch) { charge_cells(batch); });
      Position position{.path = {index}};
      for_each_phase(plan_.body[index], position, [&](const Phase& phase, const Position& at) {
        if (const auto* place = phase.as<Place>()) bind(*place);
        if (const auto* tape = phase.as<Tape>()) charge_tape(*tape);
        if (const auto* compute = phase.as<Compute>()) charge_compute(*compute, at);
        if (const auto* exchange = phase.as<Exchange>()) charge_exchange(*exchange, at);
      });
    }
    score_.input_words = tape_words(plan_, Op::recv);
    score_.output_words = tape_words(plan_, Op::send);
    return std::move(score_);
  }

 private:
  std::string describe(Tile tile, Int word) { return tiles_[tile].cells.describe(tile, word); }

  void charge(Cost& part, Tile owner, Uint128 energy_fj) {
    part.energy_fj += energy_fj;
    score_.phases.back().energy_fj += energy_fj;
    score_.tile_energy[owner] += energy_fj;
  }

  void wait(Cost& part, Uint128 cycles) {
    part.cycles += cycles;
    score_.phases.back().cycles += cycles;
  }

  void bind(const Place& place) {
    for (const Binding& binding : place.bindings) {
      TileState& tile = tiles_[binding.tile];
      for_each_bound(binding, [&](Int word, Rank rank) {
        tile.cells.bind(word, rank);
        tile.written[rank] = false;
      });
      tile.last_transfer.resize(tile.cells.extent());
    }
  }

  void charge_cells(const Usage::Batch& batch) {
    const std::span<const int> energies = energy_by_rank();
    TileState& tile = tiles_[batch.tile];
    Uint128 energy_fj = 0;
    for (const Use& use : batch.uses) {
      const Rank rank = tile.cells.rank_of(use.word);
      if (rank == kNoRank) {
        bad_input("{}: word {} has no cell in {}", batch.position.name(), use.word,
                  name_of_tile(batch.tile));
      }
      if (use.exposed && !tile.written[rank]) {
        bad_input("{}: unwritten read: {} is read before it is written", batch.position.name(),
                  describe(batch.tile, use.word));
      }
      tile.written[rank] = true;
      energy_fj += Uint128{static_cast<std::uint64_t>(use.count)} * energies[rank];
    }
    Cost& part = batch.phase.as<Compute>() ? score_.compute
                 : batch.phase.as<Tape>()  ? score_.tape
                                           : score_.exchange;
    charge(part, batch.tile, energy_fj);
  }

  void charge_tape(const Tape& tape) {
    std::array<Int, kColumns> cycles{};
    for (const TapeRun& run : tape.runs) {
      const Int words = length(run.words);
      cycles[run.tile.i] += words * (run.tile.j + 2);
      charge(score_.tape, run.tile, words * (kTileSide * run.tile.j + kPortHops));
      score_.instructions += words;
    }
    wait(score_.tape, std::ranges::max(cycles));
  }

  void charge_compute(const Compute& compute, const Position& position) {
    std::map<Tile, Int> cycles;
    Int longest = 0;
    Int accesses = 0;
    for (const Task& task : compute.tasks) {
      const Work work = work_of(plan_, task);
      longest = std::max(longest, cycles[task.tile] += work.accesses);
      score_.instructions += work.instructions * position.runs();
      accesses += work.accesses * position.runs();
    }
    wait(score_.compute, longest * position.runs());
    score_.compute_accesses += accesses;
    if (accesses > most_accesses_) score_.processors = std::ssize(cycles);
    most_accesses_ = std::max(most_accesses_, accesses);
  }

  void charge_exchange(const Exchange& exchange, const Position& position) {
    check_races(exchange, position);
    const Uint128 runs = position.runs();
    for (const Transfer& transfer : exchange.transfers) {
      const Int words = length(transfer.from.words);
      const Tile owner = transfer.pushed ? transfer.to.tile : transfer.from.tile;
      charge(score_.exchange, owner, runs * words * access_energy(transfer.links(), 0));
      score_.instructions += runs * words;
      score_.exchange_accesses += 2 * runs * words;
    }
  }

  void check_races(const Exchange& exchange, const Position& position) {
    const std::uint32_t earlier = transfers_;
    const auto race = [&](std::uint32_t writer, size_t other, std::string_view verb,
                          const Side& side, Int word) {
      bad_input(
          "{}: race: transfer {} writes {}, and nothing orders that with transfer {}, which {}",
          position.name(), writer - earlier - 1, describe(side.tile, word), other, verb);
    };
    for (size_t index = 0; index < exchange.transfers.size(); ++index) {
      const Side& to = exchange.transfers[index].to;
      TileState& tile = tiles_[to.tile];
      const std::uint32_t self = ++transfers_;
      const auto claim = [&](Int word, bool may_repeat) {
        const std::uint32_t before =
            std::exchange(tile.last_transfer[tile.cells.rank_of(word)], self);
        if (before <= earlier || (may_repeat && before == self)) return;
        race(before, index, "writes it too", to, word);
      };
      for_each_number(to.words, [&](Int word) { claim(word, false); });
      if (to.strides.empty()) continue;
      for_each_word_ever(to, position.counts, [&](Int word) { claim(word, true); });
    }
    for (size_t index = 0; index < exchange.transfers.size(); ++index) {
      if (exchange.transfers[index].after) continue;
      const Side& from = exchange.transfers[index].from;
      const TileState& tile = tiles_[from.tile];
      for_each_word_ever(from, position.counts, [&](Int word) {
        const std::uint32_t writer = tile.last_transfer[tile.cells.rank_of(word)];
        if (writer > earlier) race(writer, index, "reads it", from, word);
      });
    }
  }

  const Plan& plan_;
  Usage usage_;
  PerTile<TileState> tiles_;
  std::uint32_t transfers_ = 0;
  Int most_accesses_ = 0;  // of one compute phase
  PlanScore score_;
};

}  // namespace

PlanScore score_plan(const Plan& plan) {
  check_shape(plan);
  PlanScore score;
  ExchangeTimes times(plan);
  parallel_for(1 + times.patterns(), [&](size_t job) {
    if (job == 0) score = Scorer(plan).run();
    if (job > 0) times.schedule(job - 1);
  });
  for (size_t phase = 0; const Uint128 cycles : times.by_phase()) {
    score.phases[phase++].cycles += cycles;
    score.exchange.cycles += cycles;
  }
  score.total = score.compute + score.exchange + score.tape;
  return score;
}

}  // namespace tandem::grid::plan

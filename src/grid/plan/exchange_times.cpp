#include "grid/plan/exchange_times.h"

#include <map>

#include "core/error.h"
#include "grid/plan/cell_map.h"

namespace tandem::grid::plan {
namespace {

/// All that a round's schedule depends on.
std::vector<Int> pattern_of(const Exchange& exchange) {
  std::vector<Int> pattern;
  for (const Transfer& transfer : exchange.transfers) {
    pattern.insert(pattern.end(),
                   {tile_number(transfer.from.tile), tile_number(transfer.to.tile),
                    length(transfer.from.words) / exchange.rounds, transfer.pushed ? 1 : 0,
                    transfer.after ? static_cast<Int>(*transfer.after) : -1});
  }
  return pattern;
}

void check_round_size(const Exchange& exchange, const Position& position) {
  Int links = 0;
  for (const Transfer& transfer : exchange.transfers) {
    links += length(transfer.from.words) / exchange.rounds * transfer.links();
  }
  if (links > kMaxRoundLinks) {
    throw TooLarge(
        fmt::format("{}: the exchange is too complex: one round crosses {} links, of {} allowed",
                    position.name(), links, kMaxRoundLinks));
  }
}

}  // namespace

ExchangeTimes::ExchangeTimes(const Plan& plan) : plan_(plan) {
  std::map<std::vector<Int>, size_t> numbers;
  for_each_phase(plan, [&](const Phase& phase, const Position& position) {
    const auto* exchange = phase.as<Exchange>();
    if (exchange == nullptr) return;
    const auto [known, is_new] = numbers.try_emplace(pattern_of(*exchange), rounds_.size());
    if (is_new) {
      check_round_size(*exchange, position);
      rounds_.push_back({.exchange = exchange, .position = position});
    }
    const Uint128 runs = position.runs();
    repeats_.push_back({position.path.front(), known->second, runs * exchange->rounds});
  });
}

void ExchangeTimes::schedule(size_t pattern) {
  rounds_[pattern].cycles = schedule_round(*rounds_[pattern].exchange);
}

std::vector<Uint128> ExchangeTimes::by_phase() const {
  std::vector<Uint128> cycles(plan_.body.size());
  for (const Repeats& repeats : repeats_) {
    const Round& round = rounds_[repeats.pattern];
    if (!round.cycles) refuse_deadlock(round);
    cycles[repeats.phase] += repeats.rounds * *round.cycles;
  }
  return cycles;
}

void ExchangeTimes::refuse_deadlock(const Round& round) const {
  Cells cells;
  for (const Phase& earlier : std::span(plan_.body).first(round.position.path.front())) {
    if (const auto* place = earlier.as<Place>()) cells.apply(*place);
  }
  const size_t index = round.cycles.error().transfer;
  const Transfer& stuck = round.exchange->transfers[index];
  const Side& from = stuck.from;
  bad_input("{}: deadlock: transfer {} waits for ever for transfer {} to write {}",
            round.position.name(), index, *stuck.after,
            cells.of(from.tile).describe(from.tile, from.words.front().first));
}

}  // namespace tandem::grid::plan

#include "grid/optimize/assembly.h"

#include <algorithm>

namespace tandem::grid::plan {
namespace {

/// With no more input than this at a port, its tile has room to compute as well.
constexpr Int kSmallInputShare = 2048;

/// Placing a plan of this size takes about two gigabytes.
constexpr Int kMostDelivered = Int{1} << 25;

/// How many of a tape's words pass a port.
Int share_of(int port, Int words) { return ceil_div(words - port, kColumns); }

Int address_for(const Demand& demand, size_t index) {
  return demand.addresses.empty() ? demand.words[index] : demand.addresses[index];
}

}  // namespace

Tile TapeArrays::centre() const {
  int column = 0;
  for (Int passed = 0; column + 1 < kColumns; ++column) {
    passed += share_of(column, inputs) + share_of(column, outputs);
    if (2 * passed >= inputs + outputs) break;
  }
  const Int share = share_of(0, inputs);
  return {column, share <= kSmallInputShare ? 0 : static_cast<int>(ceil_div(share, kTileWords))};
}

Assembly::Assembly(const TapeArrays& tapes, Int words)
    : tapes_(tapes), centre_(tapes.centre()), plan_{.words = words}, homes_(words) {
  Tape tape = tape_phase(Op::recv, tapes.inputs);
  for (const TapeRun& run : tape.runs) {
    for (Int k = 0; k < run.words[0].count; ++k) {
      settle(tapes.first_input + run.tape_word + k * kColumns, run.tile, run.words[0].first + k);
    }
  }
  if (!tape.runs.empty()) add({std::move(tape)});
}

/// Each port's words are kept in order at fresh addresses, in as many tiles of its column as they
/// fill.
Tape Assembly::tape_phase(Op op, Int count) {
  Tape tape{.op = op};
  for (int port = 0; port < kColumns; ++port) {
    const Int share = share_of(port, count);
    for (Int first = 0; first < share; first += kTileWords) {
      tape.runs.push_back({.tile = {port, static_cast<int>(first / kTileWords)},
                           .tape_word = first * kColumns + port,
                           .words = {{plan_.words, std::min<Int>(share - first, kTileWords)}}});
    }
  }
  plan_.words += kTileWords;
  return tape;
}

Tile Assembly::reserve_near(Tile near, Int cells) {
  const Tile tile =
      nearest_tile(near, 0, [&](Tile other) { return room_on(tile_number(other)) >= cells; });
  reserve(tile, cells);
  return tile;
}

void Assembly::deliver(std::span<const Demand> demands) {
  for (const Demand& demand : demands)
    delivered_ += std::ssize(demand.tiles) * std::ssize(demand.words);
  if (delivered_ > kMostDelivered) throw NoRoom();
  make_room(demands);
  add_exchanges(demands);
  std::ranges::fill(reserved_, 0);
}

/// Such a word is both a resident and part of what was reserved, so it is taken off the latter.
std::vector<bool> Assembly::words_in_place(std::span<const Demand> demands) {
  std::vector<bool> in_place(homes_.size());
  std::vector<const Demand*> demand_of(kTiles);
  for (const Demand& demand : demands) {
    for (const Tile tile : demand.tiles) demand_of[tile_number(tile)] = &demand;
    for (size_t index = 0; index < demand.words.size(); ++index) {
      const Home home = homes_[demand.words[index]];
      if (demand_of[home.tile] != &demand || home.address != address_for(demand, index)) continue;
      in_place[demand.words[index]] = true;
      --reserved_[home.tile];
    }
  }
  return in_place;
}

void Assembly::make_room(std::span<const Demand> demands) {
  const std::vector<bool> in_place = words_in_place(demands);
  std::vector<Int> excess(kTiles);
  for (int tile = 0; tile < kTiles; ++tile) excess[tile] = -room_on(tile);
  if (std::ranges::max(excess) <= 0) return;

  std::map<int, std::vector<Int>> leaving;
  for (Int word = 0; word < std::ssize(homes_); ++word) {
    const int tile = homes_[word].tile;
    if (tile != kNowhere && !in_place[word] && excess[tile]-- > 0) leaving[tile].push_back(word);
  }
  constexpr size_t kLot = 1024;
  std::vector<Demand> evictions;
  for (const auto& [tile, words] : leaving) {
    for (size_t first = 0; first < words.size(); first += kLot) {
      const auto lot = std::span(words).subspan(first, std::min(kLot, words.size() - first));
      const Tile refuge = reserve_near(tile_numbered(tile), std::ssize(lot));
      evictions.push_back({.tiles = {refuge}, .words = {lot.begin(), lot.end()}});
    }
  }
  add_exchanges(evictions);
}

void Assembly::add_exchanges(std::span<const Demand> demands) {
  std::vector<Delivery> deliveries;
  // A word that keeps its address needs no copy on its own tile, so those go separately.
  std::vector<size_t> delivery_of(2 * size_t{kTiles});
  for (const Demand& demand : demands) {
    const size_t earlier = deliveries.size();
    for (size_t index = 0; index < demand.words.size(); ++index) {
      const Home home = homes_[demand.words[index]];
      const Int address = address_for(demand, index);
      size_t& number = delivery_of[2 * home.tile + (home.address == address ? 1 : 0)];
      if (number <= earlier) {
        deliveries.push_back({.from = tile_numbered(home.tile), .to = demand.tiles});
        number = deliveries.size();
      }
      deliveries[number - 1].read.push_back(home.address);
      deliveries[number - 1].write.push_back(address);
    }
  }
  for (Phase& phase : route(std::move(deliveries))) add(std::move(phase));
  for (const Demand& demand : demands) {
    for (size_t index = 0; demand.tiles.size() == 1 && index < demand.words.size(); ++index) {
      settle(demand.words[index], demand.tiles[0], address_for(demand, index));
    }
  }
}

size_t Assembly::kernel(CodeView code) {
  const auto [entry, is_new] = kernels_.try_emplace(code.data(), plan_.kernels.size());
  if (is_new) plan_.kernels.emplace_back(code.begin(), code.end());
  return entry->second;
}

void Assembly::settle(Int word, Tile tile, Int address) {
  release(word);
  homes_[word] = {tile_number(tile), static_cast<std::int32_t>(address)};
  ++residents_[tile_number(tile)];
}

void Assembly::rename(Int word, Int original) {
  settle(word, home_of(original), homes_[original].address);
  release(original);
}

void Assembly::release(Int word) {
  const int tile = std::exchange(homes_[word].tile, kNowhere);
  if (tile != kNowhere) --residents_[tile];
}

Plan Assembly::finish() && {
  Tape tape = tape_phase(Op::send, tapes_.outputs);
  std::vector<Demand> demands;
  for (const TapeRun& run : tape.runs) {
    const Int count = run.words[0].count;
    reserve(run.tile, count);
    demands.push_back({.tiles = {run.tile},
                       .words = expand({{tapes_.first_output() + run.tape_word, count, kColumns}}),
                       .addresses = expand(run.words)});
  }
  deliver(demands);
  if (!tape.runs.empty()) add({std::move(tape)});
  return std::move(plan_);
}

}  // namespace tandem::grid::plan

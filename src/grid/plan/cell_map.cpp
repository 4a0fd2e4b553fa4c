#include "grid/plan/cell_map.h"

#include <algorithm>
#include <bit>

namespace tandem::grid::plan {

std::span<const int> energy_by_rank() {
  static const std::vector<int> energies = [] {
    std::vector<int> result;
    for (const Cell cell : cells_by_distance()) result.push_back(access_energy(0, distance(cell)));
    return result;
  }();
  return energies;
}

void CellMap::bind(Int word, Rank rank) {
  if (rank >= std::ssize(entries_)) grow_to(rank + 1);
  if (const Rank before = rank_of(word); before != kNoRank) release(before);
  if (entries_[rank].word != kNoWord) release(rank);
  entries_[rank].word = static_cast<std::int32_t>(word);
  link(rank);
}

std::string CellMap::describe(Tile tile, Int word) const {
  const Rank rank = rank_of(word);
  if (rank == kNoRank) return fmt::format("word {} of {}", word, name_of_tile(tile));
  const Cell cell = cells_by_distance()[rank];
  return fmt::format("word {} in cell ({},{}) of {}", word, cell.u, cell.v, name_of_tile(tile));
}

void CellMap::grow_to(size_t cells) {
  const size_t buckets = std::bit_ceil(2 * cells);
  entries_.resize(std::min<size_t>(buckets / 2, kTileWords));
  heads_.assign(buckets, kNoRank);
  for (Rank rank = 0; rank < std::ssize(entries_); ++rank) {
    if (entries_[rank].word != kNoWord) link(rank);
  }
}

void CellMap::link(Rank rank) {
  Entry& entry = entries_[rank];
  entry.next = std::exchange(heads_[bucket_of(entry.word)], static_cast<std::int16_t>(rank));
}

void CellMap::release(Rank rank) {
  Entry& entry = entries_[rank];
  std::int16_t& head = heads_[bucket_of(entry.word)];
  if (head == rank) {
    head = static_cast<std::int16_t>(entry.next);
  } else {
    Rank before = head;
    while (entries_[before].next != rank) before = entries_[before].next;
    entries_[before].next = entry.next;
  }
  entry.word = kNoWord;
}

void Cells::apply(const Place& place) {
  for (const Binding& binding : place.bindings) {
    CellMap& map = maps_[binding.tile];
    for_each_bound(binding, [&](Int word, Rank rank) { map.bind(word, rank); });
  }
}

}  // namespace tandem::grid::plan

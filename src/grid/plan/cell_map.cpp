#include "grid/plan/cell_map.h"

namespace tandem::grid::plan {
namespace {

constexpr std::int32_t kNoWord = -1;

}  // namespace

std::span<const int> energy_by_rank() {
  static const std::vector<int> energies = [] {
    std::vector<int> result;
    for (const Cell cell : cells_by_distance()) result.push_back(access_energy(0, distance(cell)));
    return result;
  }();
  return energies;
}

CellMap::CellMap() {
  heads_.fill(kNoRank);
  next_.fill(kNoRank);
  words_.fill(kNoWord);
}

void CellMap::bind(Int word, Rank rank) {
  if (const Rank before = rank_of(word); before != kNoRank) release(before);
  if (words_[rank] != kNoWord) release(rank);
  words_[rank] = static_cast<std::int32_t>(word);
  next_[rank] = std::exchange(heads_[bucket_of(word)], static_cast<std::int16_t>(rank));
}

void CellMap::release(Rank rank) {
  std::int16_t* link = &heads_[bucket_of(words_[rank])];
  while (*link != rank) link = &next_[*link];
  *link = next_[rank];
  words_[rank] = kNoWord;
}

void Cells::apply(const Place& place) {
  for (const Binding& binding : place.bindings) {
    CellMap& map = maps_[binding.tile];
    for_each_bound(binding, [&](Int word, Rank rank) { map.bind(word, rank); });
  }
}

}  // namespace tandem::grid::plan

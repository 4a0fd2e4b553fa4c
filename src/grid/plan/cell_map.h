// Which cell of a tile holds which word, as the `place` phases so far have left it.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "grid/plan/plan.h"

namespace tandem::grid::plan {

/// A cell's place in cells_by_distance().
using Rank = int;
inline constexpr Rank kNoRank = -1;

/// The energy of a tile's access to one of its own cells.
[[nodiscard]] std::span<const int> energy_by_rank();

/// A hash table whose entries are the cells themselves, so it never allocates as words come and go.
class CellMap {
 public:
  CellMap();

  [[nodiscard]] Rank rank_of(Int word) const {
    Rank rank = heads_[bucket_of(word)];
    while (rank != kNoRank && words_[rank] != word) rank = next_[rank];
    return rank;
  }

  void bind(Int word, Rank rank);

 private:
  static constexpr int kBucketBits = 14;

  static size_t bucket_of(Int word) {
    return static_cast<std::uint32_t>(word * 0x9E37'79B1) >> (32 - kBucketBits);
  }
  void release(Rank rank);

  std::array<std::int16_t, size_t{1} << kBucketBits> heads_;
  std::array<std::int16_t, kTileWords> next_;
  std::array<std::int32_t, kTileWords> words_;
};

/// Something that is kept for each tile, and made when the tile is first named.
template <typename Value>
class PerTile {
 public:
  Value& operator[](Tile tile) {
    std::unique_ptr<Value>& value = values_[tile_number(tile)];
    if (!value) {
      value = std::make_unique<Value>();
      tiles_.push_back(tile);
    }
    return *value;
  }

  /// In the order in which they were first named.
  [[nodiscard]] const std::vector<Tile>& tiles() const { return tiles_; }

 private:
  std::vector<std::unique_ptr<Value>> values_ = std::vector<std::unique_ptr<Value>>(kTiles);
  std::vector<Tile> tiles_;
};

/// Calls `visit(word, rank)` for each pair of a binding.
template <typename Visit>
void for_each_bound(const Binding& binding, Visit&& visit) {
  const std::vector<Int> ranks = expand(binding.cells);
  size_t at = 0;
  for_each_number(binding.words, [&](Int word) { visit(word, static_cast<Rank>(ranks[at++])); });
}

/// The cells of every tile, for a legal plan.
class Cells {
 public:
  void apply(const Place& place);

  [[nodiscard]] const CellMap& of(Tile tile) { return maps_[tile]; }
  [[nodiscard]] Location location_of(Tile tile, Int word) {
    return {.tile = tile, .cell = cells_by_distance()[maps_[tile].rank_of(word)]};
  }

 private:
  PerTile<CellMap> maps_;
};

}  // namespace tandem::grid::plan

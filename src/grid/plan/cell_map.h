// Which cell of a tile holds which word, as the `place` phases so far have left it.
#pragma once

#include <memory>
#include <vector>

#include "grid/plan/plan.h"

namespace tandem::grid::plan {

/// A cell's place in cells_by_distance().
using Rank = int;
inline constexpr Rank kNoRank = -1;

/// The energy of a tile's access to one of its own cells.
[[nodiscard]] std::span<const int> energy_by_rank();

/// A hash table whose entries are the cells themselves, so it allocates only when a farther cell is
/// used.
class CellMap {
 public:
  /// No cell from this rank on has had a word.
  [[nodiscard]] size_t extent() const { return entries_.size(); }

  [[nodiscard]] Rank rank_of(Int word) const {
    Rank rank = heads_[bucket_of(word)];
    while (rank != kNoRank && entries_[rank].word != word) rank = entries_[rank].next;
    return rank;
  }

  void bind(Int word, Rank rank);

  /// As in `word 7 in cell (64,31) of tile (125,0)`, for the tile that has these cells.
  [[nodiscard]] std::string describe(Tile tile, Int word) const;

 private:
  static constexpr std::int32_t kNoWord = -1;

  struct Entry {
    std::int32_t word = kNoWord;
    Rank next = kNoRank;
  };

  /// Neighbouring words get neighbouring buckets, as they are mostly looked up in a row.
  [[nodiscard]] size_t bucket_of(Int word) const {
    const auto bits = static_cast<std::uint64_t>(word);
    return (((bits >> 5) * 0x9E37'79B9'7F4A'7C15 >> 48) + bits) & (heads_.size() - 1);
  }
  void grow_to(size_t cells);
  void link(Rank rank);
  void release(Rank rank);

  std::vector<std::int16_t> heads_{kNoRank};  // a power of two of them
  std::vector<Entry> entries_;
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

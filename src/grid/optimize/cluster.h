// A square block of tiles that share the trips of one loop.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "grid/plan/plan.h"

namespace tandem::grid::plan {

inline constexpr size_t kMostClusterTiles = 256;

/// Tiles of a cluster, by their index in it.
class TileSet {
 public:
  TileSet() = default;
  explicit TileSet(size_t tile) { blocks_[tile / kBits] = std::uint64_t{1} << (tile % kBits); }

  [[nodiscard]] bool empty() const { return *this == TileSet(); }

  /// The set must not be empty.
  [[nodiscard]] size_t first() const {
    size_t block = 0;
    while (blocks_[block] == 0) ++block;
    return block * kBits + std::countr_zero(blocks_[block]);
  }

  template <typename Visit>
  void for_each(Visit&& visit) const {
    for (size_t block = 0; block < blocks_.size(); ++block) {
      for (std::uint64_t rest = blocks_[block]; rest != 0; rest &= rest - 1) {
        visit(block * kBits + std::countr_zero(rest));
      }
    }
  }

  TileSet& operator|=(const TileSet& other) {
    for (size_t block = 0; block < blocks_.size(); ++block) blocks_[block] |= other.blocks_[block];
    return *this;
  }

  [[nodiscard]] TileSet without(const TileSet& other) const {
    TileSet rest = *this;
    for (size_t block = 0; block < blocks_.size(); ++block) {
      rest.blocks_[block] &= ~other.blocks_[block];
    }
    return rest;
  }

  auto operator<=>(const TileSet&) const = default;

 private:
  static constexpr size_t kBits = 64;
  std::array<std::uint64_t, kMostClusterTiles / kBits> blocks_{};
};

class Cluster {
 public:
  /// At least `size` tiles, in the rows from `centre`'s up. Their indices go outwards from the
  /// middle of the block, so the first few of them are always close together.
  Cluster(Tile centre, size_t size);

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] Tile operator[](size_t index) const { return tiles_[index]; }
  [[nodiscard]] std::vector<Tile> tiles_in(const TileSet& set) const;

  /// Tiles for `rows` by `columns` parts, row after row. They form a rectangle if one fits, and
  /// otherwise a snake that keeps the parts along the shorter side next to each other.
  [[nodiscard]] std::vector<size_t> arrange(int rows, int columns) const;

  /// The tile of `holders` that is best placed to supply `needers`.
  [[nodiscard]] size_t supplier(const TileSet& holders, const TileSet& needers) const;

 private:
  size_t size_;
  int side_;
  Tile corner_;
  std::vector<Tile> tiles_;
};

}  // namespace tandem::grid::plan

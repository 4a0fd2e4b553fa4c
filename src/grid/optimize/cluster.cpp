#include "grid/optimize/cluster.h"

#include <numeric>

namespace tandem::grid::plan {

Cluster::Cluster(Tile centre, size_t size) : size_(size) {
  while (std::cmp_less(width_ * height_, size)) ++(width_ > height_ ? height_ : width_);
  corner_ = {std::clamp(centre.i - width_ / 2, 0, kColumns - width_), centre.j};
  for (int row = 0; row < height_; ++row) {
    for (int column = 0; column < width_; ++column) {
      tiles_.push_back({corner_.i + column, corner_.j + row});
    }
  }
  std::ranges::stable_sort(tiles_, {}, [&](Tile tile) {
    const int across = 2 * (tile.i - corner_.i) - (width_ - 1);
    const int up = 2 * (tile.j - corner_.j) - (height_ - 1);
    return across * across + up * up;
  });
}

std::vector<Tile> Cluster::tiles_in(const TileSet& set) const {
  std::vector<Tile> tiles;
  set.for_each([&](size_t index) { tiles.push_back(tiles_[index]); });
  return tiles;
}

std::vector<size_t> Cluster::arrange(int rows, int columns) const {
  std::vector<size_t> indices(rows * columns);
  std::ranges::iota(indices, size_t{0});
  const bool turned = rows > columns;
  const int wide = std::max(rows, columns);
  const int high = std::min(rows, columns);
  if (high == 1 || wide > width_ || high > height_) return indices;
  for (int part = 0; part < rows * columns; ++part) {
    const int across = turned ? part / columns : part % columns;
    const int up = turned ? part % columns : part / columns;
    const Tile tile{corner_.i + (width_ - wide) / 2 + across,
                    corner_.j + (height_ - high) / 2 + up};
    indices[part] = std::ranges::find(tiles_, tile) - tiles_.begin();
  }
  return indices;
}

size_t Cluster::supplier(const TileSet& holders, const TileSet& needers) const {
  const Tile target = tiles_[needers.first()];
  size_t best = holders.first();
  holders.for_each([&](size_t holder) {
    if (links_between(tiles_[holder], target) < links_between(tiles_[best], target)) best = holder;
  });
  return best;
}

}  // namespace tandem::grid::plan

#include "grid/optimize/cluster.h"

namespace tandem::grid::plan {
namespace {

/// The side of the smallest square of whole pairs of rows that holds this many tiles.
int side_for(int tiles) {
  int side = tiles == 1 ? 1 : 2;
  while (side * side < tiles) side += 2;
  return side;
}

/// Column and row of the `step`th tile of a walk that goes to and fro through pairs of rows.
std::pair<int, int> along_snake(int step, int width) {
  const int band = step / (2 * width);
  const int column = step / 2 % width;
  return {band % 2 == 0 ? column : width - 1 - column, 2 * band + step % 2};
}

}  // namespace

Cluster::Cluster(Tile centre, size_t size) : size_(size), side_(side_for(static_cast<int>(size))) {
  corner_ = {std::clamp(centre.i - side_ / 2, 0, kColumns - side_), centre.j};
  for (int row = 0; row < side_; ++row) {
    for (int column = 0; column < side_; ++column) {
      tiles_.push_back({corner_.i + column, corner_.j + row});
    }
  }
  std::ranges::stable_sort(tiles_, {}, [&](Tile tile) {
    const int across = 2 * (tile.i - corner_.i) - (side_ - 1);
    const int up = 2 * (tile.j - corner_.j) - (side_ - 1);
    return across * across + up * up;
  });
}

std::vector<Tile> Cluster::tiles_in(const TileSet& set) const {
  std::vector<Tile> tiles;
  set.for_each([&](size_t index) { tiles.push_back(tiles_[index]); });
  return tiles;
}

std::vector<size_t> Cluster::arrange(int rows, int columns) const {
  if (rows * columns == 1) return {0};
  const int longer = std::max(rows, columns);
  const int shorter = std::min(rows, columns);
  const bool is_rectangle = shorter > 1 && longer <= side_;
  const int height = is_rectangle ? shorter : side_for(rows * columns);
  const int width = static_cast<int>(ceil_div(rows * columns, height));
  const Tile first{corner_.i + (side_ - width) / 2, corner_.j + (side_ - height) / 2};
  std::vector<size_t> indices;
  for (int part = 0; part < rows * columns; ++part) {
    const int along = rows > columns ? part / columns : part % columns;
    const int across = rows > columns ? part % columns : part / columns;
    const auto [column, row] =
        is_rectangle ? std::pair(along, across) : along_snake(along * shorter + across, width);
    const Tile tile{first.i + column, first.j + row};
    indices.push_back(std::ranges::find(tiles_, tile) - tiles_.begin());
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

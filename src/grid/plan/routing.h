// Turns "these words must get from here to there" into exchanges.
#pragma once

#include "grid/plan/plan.h"

namespace tandem::grid::plan {

/// Words of one tile that other tiles need, each at the same words of its own.
struct Delivery {
  Tile from;
  std::vector<Tile> to;  ///< distinct; may include `from`
  std::vector<Int> read;
  std::vector<Int> write;
  std::vector<Int> read_strides;
  std::vector<Int> write_strides;
};

/// An edge of a tree. Nodes are numbered as they join, from 0 for the root.
struct Branch {
  size_t parent = 0;
  Tile from;
  Tile to;
  int depth = 1;
};

/// A tree of least length from `root` to the tiles other than it, and of little depth for that.
[[nodiscard]] std::vector<Branch> spanning_tree(Tile root, std::span<const Tile> tiles);

/// Exchanges that make all the deliveries, none of which may read what another writes. A word that
/// several tiles need is passed on along a tree, in a pipeline, and crosses each link once.
[[nodiscard]] std::vector<Phase> route(std::vector<Delivery> deliveries);

}  // namespace tandem::grid::plan

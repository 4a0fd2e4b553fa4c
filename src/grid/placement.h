// The fixed placement of serialized programs: addresses fill the cheapest cells of the nearest
// tiles.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "grid/machine.h"

namespace tandem::grid {

/// The tile that issues a serialized program's instructions.
inline constexpr Tile kCentre{.i = 125, .j = 0};

/// The cell of each tile in row 0 that tape words pass through. It holds no program word.
inline constexpr Cell kStage{.u = 64, .v = 31};

inline constexpr std::int64_t kMaxWords = (std::int64_t{kTiles} * kTileWords) - kColumns;

/// One tile's share of the addresses.
struct PlacedTile {
  Tile tile;
  int links = 0;  // from the centre
  std::int64_t first_address = 0;
  std::int64_t end_address = 0;

  /// The place of an address's cell in cells_by_distance(). In row 0 the stage has rank 0.
  [[nodiscard]] std::size_t rank_of(std::int64_t address) const {
    return static_cast<std::size_t>(kTileWords - (end_address - address));
  }
};

/// Every tile, in the order in which addresses fill them.
[[nodiscard]] std::span<const PlacedTile> placed_tiles();

/// The index in placed_tiles() of the tile that holds an address in 1..kMaxWords.
[[nodiscard]] std::size_t placed_tile_index(std::int64_t address);

[[nodiscard]] Location location_of(std::int64_t address);

/// The benchmark's hash of the placement of addresses 1..words, in hex.
[[nodiscard]] std::string placement_sha256(std::int64_t words);

}  // namespace tandem::grid

#include "grid/placement.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "core/hash.h"

namespace tandem::grid {
namespace {

static_assert(std::endian::native == std::endian::little,
              "tapes and hashes are little-endian words");

std::vector<PlacedTile> order_tiles() {
  std::vector<PlacedTile> tiles;
  tiles.reserve(kTiles);
  std::int64_t address = 1;
  const auto place = [&](Tile tile, int links) {
    if (!on_grid(tile)) return;
    const std::int64_t end = address + kTileWords - (tile.j == 0 ? 1 : 0);
    tiles.push_back({.tile = tile, .links = links, .first_address = address, .end_address = end});
    address = end;
  };
  for (int links = 0; tiles.size() < kTiles; ++links) {
    for (int j = 0; j <= links; ++j) {
      place({.i = kCentre.i - (links - j), .j = j}, links);
      if (j < links) place({.i = kCentre.i + (links - j), .j = j}, links);
    }
  }
  return tiles;
}

using Pair = std::array<std::int16_t, 2>;

Pair pair_of(int a, int b) { return {static_cast<std::int16_t>(a), static_cast<std::int16_t>(b)}; }

}  // namespace

std::span<const PlacedTile> placed_tiles() {
  static const std::vector<PlacedTile> tiles = order_tiles();
  return tiles;
}

std::size_t placed_tile_index(std::int64_t address) {
  // The stages take fewer words than one tile holds, so ignoring them is at most one tile out.
  const auto index = static_cast<std::size_t>((address - 1) / kTileWords);
  return address < placed_tiles()[index].end_address ? index : index + 1;
}

Location location_of(std::int64_t address) {
  const PlacedTile& placed = placed_tiles()[placed_tile_index(address)];
  return {.tile = placed.tile, .cell = cells_by_distance()[placed.rank_of(address)]};
}

std::string placement_sha256(std::int64_t words) {
  const auto tiles = placed_tiles().first(placed_tile_index(words) + 1);
  const auto bytes_in = [&](const PlacedTile& placed) {
    return static_cast<std::size_t>(std::min(placed.end_address, words + 1) -
                                    placed.first_address) *
           sizeof(Pair);
  };
  const Pair address_zero = pair_of(-1, -1);
  std::vector<Pair> pairs(kTileWords);
  Sha256 hash;

  hash.update(address_zero.data(), sizeof(Pair));
  for (const PlacedTile& placed : tiles) {
    std::ranges::fill(pairs, pair_of(placed.tile.i, placed.tile.j));
    hash.update(pairs.data(), bytes_in(placed));
  }
  hash.update(address_zero.data(), sizeof(Pair));
  std::ranges::transform(cells_by_distance(), pairs.begin(),
                         [](Cell cell) { return pair_of(cell.u, cell.v); });
  for (const PlacedTile& placed : tiles)
    hash.update(&pairs[placed.rank_of(placed.first_address)], bytes_in(placed));
  return hash.hex();
}

}  // namespace tandem::grid

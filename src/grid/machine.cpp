#include "grid/machine.h"

#include <vector>

namespace tandem::grid {
namespace {

Cost cost_of(int energy_fj, int cycles) {
  return {.energy_fj = static_cast<Uint128>(energy_fj), .cycles = static_cast<Uint128>(cycles)};
}

std::vector<Cell> order_cells() {
  std::vector<Cell> cells;
  cells.reserve(kTileWords);
  for (int hops = 0; hops <= kTileSide; ++hops) {
    for (int u = 0; u < kTileSide; ++u) {
      const int rest = hops - gap(u, 64);
      const Cell below{.u = u, .v = 63 - rest};
      const Cell above{.u = u, .v = 63 + rest};
      if (rest >= 0 && holds_data(below)) cells.push_back(below);
      if (rest > 0 && holds_data(above)) cells.push_back(above);
    }
  }
  return cells;
}

}  // namespace

std::span<const Cell> cells_by_distance() {
  static const std::vector<Cell> cells = order_cells();
  return cells;
}

Cost read_cost(Tile issuer, Location at) {
  const int links = links_between(issuer, at.tile);
  return cost_of(access_energy(links, distance(at.cell)), read_cycles(links));
}

Cost write_cost(Tile issuer, Location at) {
  const int links = links_between(issuer, at.tile);
  return cost_of(access_energy(links, distance(at.cell)), write_cycles(links));
}

Cost tape_cost(Location at) {
  return cost_of((kTileSide * at.tile.j) + kPortHops + access_energy(0, distance(at.cell)),
                 at.tile.j + 2);
}

}  // namespace tandem::grid

#pragma once

#include <memory>

#include "nest/mapspace.h"

namespace tandem {

/// The `tiled` mapspace of docs/mapspaces.md: every choice of the array's ranks, of one or two
/// loops for each rank, of their order, and of the levels at which A and B are staged.
[[nodiscard]] std::unique_ptr<Mapspace> make_tiled_mapspace(const Workload& workload, Tile tile,
                                                            PortBytes ports);

}  // namespace tandem

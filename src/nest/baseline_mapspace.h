#pragma once

#include "nest/mapspace.h"

namespace tandem {

/// Every way to cover one GEMM with multiplies of `rows` rows against the tile: `rows` divides M,
/// each rank has at most two loops with factors of at least 2, and the loops come in any order.
/// Throws InputError for any other workload, or where the tile does not divide K and N.
[[nodiscard]] std::unique_ptr<Mapspace> make_baseline_mapspace(const Workload& workload, Tile tile);

}  // namespace tandem

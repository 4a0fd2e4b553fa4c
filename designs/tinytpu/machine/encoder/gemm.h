// The two ways to write a GEMM program: by hand, and by following a nest.
//
// Both keep column block a of A from vr row a * MAXDIM, and column block b of B from spad row
// b * MAXDIM.
#pragma once

#include "isa.h"
#include "machine.h"
#include "tandem/nest.h"

namespace tinytpu {

/// A shape that the machine can run, with K and N counted in tiles.
struct Gemm {
  int m = 0;
  int k_tiles = 0;
  int n_tiles = 0;
  bool relu = false;
};

[[nodiscard]] Text hand_written_gemm(const Machine& machine, const Gemm& gemm);

/// The cause that rules a nest out by its form alone, or null. That is the fate of most nests.
[[nodiscard]] const char* obstacle_to(const Machine& machine, const tandem::Nest& nest);

/// `nest` must have no obstacle.
[[nodiscard]] Text gemm_from_nest(const Machine& machine, const Gemm& gemm,
                                  const tandem::Nest& nest);

}  // namespace tinytpu

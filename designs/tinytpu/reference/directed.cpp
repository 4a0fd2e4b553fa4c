#include "directed.h"

namespace reference {

Lines flat_gemm(const Contract& contract, const tandem::Workload& gemm) {
  const int m = static_cast<int>(gemm.m());
  const int k_tiles = gemm.k / contract.t;
  const int n_tiles = gemm.n / contract.t;
  Lines lines;
  for (int k = 0; k < k_tiles; ++k) lines.push_back(dma_ld(kAToVr, 0, k, k * contract.dim, m));
  for (int n = 0; n < n_tiles; ++n) {
    lines.push_back(dma_ld(kBToSpad, 0, n, n * contract.dim, gemm.k));
  }
  for (int n = 0; n < n_tiles; ++n) {
    for (int k = 0; k < k_tiles; ++k) {
      lines.push_back(mm(k * contract.dim, 0, k > 0 ? 1 : 0, n * contract.dim + k * contract.t, m));
    }
    if (gemm.relu) lines.push_back(vrelu(0, 0, m));
    lines.push_back(mvout(0, 0, n, m));
  }
  return lines;
}

Lines vector_program(const Contract& contract, int rows) {
  const int first_row = std::min(3, contract.dim - rows);
  const int half = rows / 2;
  const int region = contract.ar_rows / 4;
  Line looped = mvout(3 * region, first_row, 0, half);
  looped.terms = {
      {.field = 0, .stride = half}, {.field = 1, .stride = half}, {.field = 2, .stride = 1}};
  looped.terms.resize(std::min(3, contract.terms));
  return {
      dma_ld(kAToSpad, first_row, 1, 40, rows),
      dma_ld(kBToVr, contract.dim - rows, 0, 10, rows),
      dma_ld(kBToSpad, 2, contract.blocks() - 1, 21, contract.t),
      vld(30, 40, rows),
      mm(30, region, 0, 21, rows),
      mm(10, 2 * region, 0, 40, rows),
      vadd(3 * region, region, 2 * region, rows),
      vrelu(0, 3 * region, rows),
      mvout(0, contract.dim - rows, contract.blocks() - 1, rows),
      loop(2),
      looped,
      endloop(),
  };
}

Lines distance_program(const Contract& contract) {
  // The first mm is long enough to hide the second one's weights, so the steps have no gaps.
  constexpr int kRows = 8;
  const int d = contract.distance;
  return {
      dma_ld(kBToSpad, 0, 0, 0, kRows),
      dma_ld(kAToVr, 0, 0, 0, kRows),
      mm(0, 0, 0, 0, kRows),
      mm(0, kRows - d, 1, contract.t, d),
      vrelu(kRows, kRows - d, d),
      // The second source is read a step later, so it is the row written a step later.
      vadd(kRows + d, kRows, kRows + std::min(1, d - 1), 1),
      mvout(kRows + 1, 0, 0, d),
      mvout(kRows - d, 0, 1, d + 1),
  };
}

}  // namespace reference

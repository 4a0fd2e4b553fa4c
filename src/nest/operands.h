#pragma once

#include <cstdint>
#include <vector>

#include "tandem/reference.h"
#include "tandem/workload.h"

namespace tandem {

/// A workload's values, dense and in the index order of tandem/workload.h. Bytes are raw: the
/// workload says whether they are signed.
struct Operands {
  std::vector<uint8_t> a;
  std::vector<uint8_t> b;
  uint8_t a_zero = 0;
  uint8_t c_zero = 0;
  /// One for each group and output channel; empty if the workload does not use them.
  std::vector<uint8_t> b_zeros;
  std::vector<int32_t> biases;
  std::vector<float> scales;
};

/// Seeded operands of one kind, with quantisation tables that keep most results off the rails.
[[nodiscard]] Operands make_operands(const Workload& workload, Fill fill, uint64_t seed);

/// The right result, dense: a byte an element, or four little-endian ones for int32.
[[nodiscard]] std::vector<uint8_t> golden_result(const Workload& workload,
                                                 const Operands& operands);

}  // namespace tandem

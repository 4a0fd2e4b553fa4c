#pragma once

#include <string>

#include "nest/mapspace.h"
#include "nest/operands.h"

namespace tandem {

/// The layout of tandem/workload.h. With a `square_side`, A, B and C are instead square arrays of
/// that side whatever the shape.
[[nodiscard]] Layout make_layout(const Workload& workload, PortBytes ports,
                                 int64_t square_side = 0);

/// What the three data ports hold.
struct Memories {
  std::vector<uint8_t> a, b, c;
};

/// Operands in their places. Every other byte, all of C included, is random.
[[nodiscard]] Memories lay_out(const Workload& workload, const Layout& layout,
                               const Operands& operands, uint64_t seed);

/// `c` with a dense result written over its place.
[[nodiscard]] std::vector<uint8_t> with_result(std::vector<uint8_t> c, const Workload& workload,
                                               const Layout& layout,
                                               std::span<const uint8_t> result);

/// The dense result that `c` holds.
[[nodiscard]] std::vector<uint8_t> result_in(std::span<const uint8_t> c, const Workload& workload,
                                             const Layout& layout);

/// Names the first element in which two images of C differ, with both values.
[[nodiscard]] std::string first_mismatch(std::span<const uint8_t> actual,
                                         std::span<const uint8_t> expected,
                                         const Workload& workload, const Layout& layout);

}  // namespace tandem

#pragma once

#include <string>
#include <vector>

#include "tandem/workload.h"

namespace tandem {

/// Layers of one shape: mapped and measured once, and weighted by their count.
struct Layer {
  Workload workload;
  uint64_t count = 1;
  std::string name;  ///< from the model or table, for people; may be empty
};

/// Reads a shape as `--shape` and design.toml give it, and throws InputError with the cause:
///
///   7x13x5                                    a GEMM, MxKxN
///   7x13x5 batch=3                            a batched GEMM
///   conv 28x28x8 filters=16 kernel=3x3        input HxWxC; docs/workloads.md has its options
///
/// Either may end with: a=uint8 b=uint8 a_zero b_zero bias relu out=int32|int8|uint8. With no `out`
/// the result is saturated; int8 and uint8 are requantised.
[[nodiscard]] Workload parse_shape(std::string_view text);

/// The shortest text that parse_shape reads back as `workload`.
[[nodiscard]] std::string shape_text(const Workload& workload);

/// Throws InputError if the workload is impossible or a tensor is over 1 GiB.
void check_workload(const Workload& workload);

}  // namespace tandem

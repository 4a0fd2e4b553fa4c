#pragma once

#include "tandem/workload.h"

namespace tandem {

/// The terms of one row of a result, which is one group of one output pixel. For each tap that is
/// not in the padding, calls `visit(a, b)` with the places in the dense operands of the tap's `k`
/// inputs and of its `k` by `n` weights.
template <typename Visit>
void for_each_tap(const Workload& workload, int64_t result_row, Visit visit) {
  const Axis& rows = workload.rows;
  const Axis& columns = workload.columns;
  const int64_t group = result_row % workload.groups;
  const int64_t x = result_row / workload.groups % columns.output();
  const int64_t y = result_row / workload.groups / columns.output() % rows.output();
  const int64_t image = result_row / workload.groups / columns.output() / rows.output();
  const int64_t filter = (workload.weights_per_image ? image : 0) * workload.groups + group;
  for (int64_t tap = 0; tap < workload.taps(); ++tap) {
    const int64_t row = y * rows.stride + tap / columns.taps * rows.dilation - rows.pad_before;
    const int64_t column =
        x * columns.stride + tap % columns.taps * columns.dilation - columns.pad_before;
    if (row < 0 || row >= rows.input || column < 0 || column >= columns.input) continue;
    const int64_t pixel = (image * rows.input + row) * columns.input + column;
    visit((pixel * workload.groups + group) * workload.k,
          (filter * workload.taps() + tap) * workload.k * workload.n);
  }
}

}  // namespace tandem

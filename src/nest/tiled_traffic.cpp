#include "nest/tiled_traffic.h"

#include <algorithm>

namespace tandem {
namespace {

/// Words touched by a row of `bytes` that is cut at `first_cut` and every `piece` bytes after it.
uint64_t row_words(int64_t bytes, int64_t word, int64_t piece, int64_t first_cut) {
  uint64_t words = ceil_div(bytes, word);
  for (int64_t cut = first_cut; cut < bytes; cut += piece) words += cut % word != 0 ? 1 : 0;
  return words;
}

uint64_t channel_words(const Workload& workload, int64_t word, int64_t channels, int64_t size) {
  return row_words(workload.n * size, word, channels * size, channels * size);
}

/// Outputs for which a tap reads the input and not the padding.
int64_t outputs_inside(const Axis& axis, int64_t tap) {
  const auto outputs_before = [&](int64_t position) {
    const int64_t distance = position + axis.pad_before - tap * axis.dilation;
    return std::min(axis.output(), ceil_div(std::max<int64_t>(distance, 0), axis.stride));
  };
  return outputs_before(axis.input) - outputs_before(0);
}

}  // namespace

uint64_t a_pass_words(const Workload& workload, PortBytes ports, int64_t side, int64_t blocks) {
  const int64_t blocks_in_tap = ceil_div(workload.k, side);
  uint64_t words = 0;
  for (int64_t tap = 0; tap < workload.taps(); ++tap) {
    const int64_t pixels = outputs_inside(workload.rows, tap / workload.columns.taps) *
                           outputs_inside(workload.columns, tap % workload.columns.taps);
    const int64_t blocks_to_cut = blocks - tap * blocks_in_tap % blocks;
    words += pixels * row_words(workload.k, ports.a, blocks * side, blocks_to_cut * side);
  }
  return words * workload.images * workload.groups;
}

uint64_t b_pass_words(const Workload& workload, PortBytes ports, int64_t channels) {
  const int64_t byte_rows = workload.taps() * workload.k + (workload.b_zero_point ? 1 : 0);
  const int wide_rows = (workload.bias ? 1 : 0) + (workload.result == Result::requantised ? 1 : 0);
  const uint64_t words = byte_rows * channel_words(workload, ports.b, channels, 1) +
                         wide_rows * channel_words(workload, ports.b, channels, 4);
  return words * workload.groups * (workload.weights_per_image ? workload.images : 1);
}

uint64_t c_pass_words(const Workload& workload, PortBytes ports, int64_t channels) {
  const int64_t size = workload.result == Result::int32 ? 4 : 1;
  return channel_words(workload, ports.c, channels, size) * workload.m() * workload.groups;
}

}  // namespace tandem

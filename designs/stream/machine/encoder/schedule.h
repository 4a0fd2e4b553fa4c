// A nest as the machine's seven loops, which is the only form that it can run.
#pragma once

#include <array>
#include <cstdint>
#include <expected>

#include "tandem/encoder.h"

namespace stream {

/// What the knobs build.
struct Machine {
  int64_t side = 0;
  int64_t a_rows = 0;
  int64_t b_tiles = 0;
  int64_t accumulator_rows = 0;
  int after_sum = 0;
};

/// The loops, numbered as in rtl/stream_pkg.sv.
enum LoopName : uint8_t { kRows, kK, kNInner, kNOuter, kM, kGroup, kImage, kLoopCount };

constexpr int64_t ceil_div(int64_t dividend, int64_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

/// Output pixels that share one set of weights.
constexpr int64_t pixels_of(const tandem::Workload& workload) {
  return workload.m() / (workload.weights_per_image ? workload.images : 1);
}

/// Whether output pixel i reads input pixel i and no other, as in a GEMM.
constexpr bool is_pointwise(const tandem::Workload& workload) {
  const auto unit = [](const tandem::Axis& axis) {
    return axis.taps == 1 && axis.stride == 1 && axis.pad_before == 0 && axis.pad_after == 0;
  };
  return unit(workload.rows) && unit(workload.columns);
}

struct Schedule {
  std::array<int64_t, kLoopCount> trips{1, 1, 1, 1, 1, 1, 1};
  /// Each loop's place in the nest: the greater is inside. A loop that the nest does not have runs
  /// once, in a place where that does no harm.
  std::array<int, kLoopCount> place{};
  bool keeps_a_across_n_inner = false;
  bool keeps_a_across_n_outer = false;
  bool keeps_b_across_m = false;
  int64_t pixels = 0;
  int64_t n_blocks = 0;

  [[nodiscard]] bool encloses(LoopName outer, LoopName inner) const {
    return place[outer] < place[inner];
  }
};

/// The schedule that follows `nest`, or why the machine has none or cannot hold its tiles.
std::expected<Schedule, tandem::Refusal> make_schedule(const Machine& machine,
                                                       const tandem::Workload& workload,
                                                       const tandem::Nest& nest);

}  // namespace stream

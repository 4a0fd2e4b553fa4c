// What a machine must compute and where its tensors lie. Shared by Tandem and by encoders.
#pragma once

#include <compare>
#include <cstdint>

namespace tandem {

/// What is stored in C for a sum s, which includes any bias and wraps at 32 bits.
enum class Result : uint8_t {
  saturated,    ///< one byte: s clamped to -128..127
  int32,        ///< s itself
  requantised,  ///< one byte: round-half-even(float(s) * scale) + C's zero point, then clamped
};

/// One axis of a convolution. Output `o` and tap `t` read input `o*stride + t*dilation -
/// pad_before`; outside the input, that adds nothing.
struct Axis {
  int32_t input = 1;
  int32_t taps = 1;
  int32_t stride = 1;
  int32_t dilation = 1;
  int32_t pad_before = 0;
  int32_t pad_after = 0;

  [[nodiscard]] constexpr int64_t reach() const { return int64_t{taps - 1} * dilation + 1; }
  [[nodiscard]] constexpr int64_t output() const {
    return (int64_t{input} + pad_before + pad_after - reach()) / stride + 1;
  }
  auto operator<=>(const Axis&) const = default;
};

/// A grouped 2-D convolution of bytes, which covers every workload:
///
///   s[i][y][x][g][n] = bias[g][n] + sum over taps (r, t) and k of
///       (A[i][row(y, r)][column(x, t)][g][k] - a_zero) * (B[g][r][t][k][n] - b_zero[g][n])
///
/// An MxKxN GEMM is one image of 1 by M pixels and one tap. A batched GEMM has `weights_per_image`.
struct Workload {
  int32_t images = 1;
  Axis rows;
  Axis columns;
  int32_t groups = 1;
  int32_t k = 1;  ///< input channels of a group
  int32_t n = 1;  ///< output channels of a group

  bool weights_per_image = false;  ///< B gains a leading image index
  bool a_unsigned = false;
  bool b_unsigned = false;
  bool c_unsigned = false;    ///< only for requantised results
  bool a_zero_point = false;  ///< whether a_zero may be other than 0
  bool b_zero_point = false;  ///< likewise b_zero
  bool bias = false;
  bool relu = false;  ///< s becomes max(s, 0) before it is stored
  Result result = Result::saturated;

  [[nodiscard]] static constexpr Workload gemm(int32_t m, int32_t k, int32_t n) {
    return {.columns = {.input = m}, .k = k, .n = n};
  }

  /// Output pixels of all images: a GEMM's M.
  [[nodiscard]] constexpr int64_t m() const { return images * rows.output() * columns.output(); }
  [[nodiscard]] constexpr int64_t taps() const { return int64_t{rows.taps} * columns.taps; }
  [[nodiscard]] constexpr int64_t multiplies() const { return m() * groups * taps() * k * n; }

  /// Whether this is one int8 GEMM with a saturated result and at most a relu.
  [[nodiscard]] constexpr bool is_plain_gemm() const {
    Workload plain = gemm(columns.input, k, n);
    plain.relu = relu;
    return *this == plain;
  }
  auto operator<=>(const Workload&) const = default;
};

/// Byte addresses of a workload's tensors. Each port has its own address space from 0. Tandem fixes
/// this for every candidate alike: row-major, channels last, and each innermost row (one group's
/// channels) padded to a port word. Padding holds arbitrary bytes, and C's must keep its value.
///
///   A[i][y][x][g][k]       at (((i*H + y)*W + x)*groups + g) * a_pitch + k
///   B[i][g][r][t][k][n]    at ((((i*groups + g)*R + r)*S + t)*K + k) * b_pitch + n
///   C[i][y][x][g][n]       at (((i*P + y)*Q + x)*groups + g) * c_pitch + n * (4 for int32, else 1)
///
/// The quantisation tables follow B on its port, each only if the workload uses it. The per-channel
/// ones have `b_pitch` entries for each group.
struct Layout {
  int64_t a_pitch = 0;
  int64_t b_pitch = 0;
  int64_t c_pitch = 0;

  int64_t zero_points = -1;  ///< one word: a_zero in byte 0, and C's zero point in byte 1
  int64_t b_zeros = -1;      ///< bytes
  int64_t biases = -1;       ///< int32
  int64_t scales = -1;       ///< FP32, each from 2^-30 up to but not including 2^8

  int64_t a_bytes = 0;  ///< what each port may touch
  int64_t b_bytes = 0;
  int64_t c_bytes = 0;
};

}  // namespace tandem

#include "nest/operands.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace tandem {
namespace {

using Random = std::mt19937_64;

int uniform(Random& random, int low, int high) {
  return low + int(random() % uint64_t(high - low + 1));
}

/// The byte for `value`, taken relative to a zero point and kept inside its type.
uint8_t near_zero(int value, uint8_t zero, bool is_unsigned) {
  return is_unsigned ? uint8_t(std::clamp(zero + value, 0, 255))
                     : uint8_t(std::clamp(int8_t(zero) + value, -128, 127));
}

uint8_t draw(Random& random, Fill fill, uint8_t zero, bool is_unsigned) {
  constexpr std::array kCorners{-128, -128, -128, -128, -127, -127, -1, 0,
                                1,    126,  126,  127,  127,  127,  127};
  switch (fill) {
    case Fill::mid:
      return near_zero(uniform(random, -16, 16), zero, is_unsigned);
    case Fill::small:
      return near_zero(uniform(random, -4, 4), zero, is_unsigned);
    case Fill::corner:
      return uint8_t(kCorners[random() % kCorners.size()] + (is_unsigned ? 128 : 0));
    default:
      return uint8_t(random());
  }
}

/// A's rows are 1, 1, -2..2 and B's columns two halves of a threshold and 1, so that sums land
/// within 2 of it. Only a kernel's first tap takes part.
int boundary_a(size_t row, size_t k) { return k < 2 ? 1 : k == 2 ? int(row % 5) - 2 : 0; }

int boundary_b(size_t k, size_t column) {
  constexpr std::array kSums{127, 128,  -128, -129, 0,   1,    -1,  126,
                             129, -127, -130, 2,    200, -200, 254, -254};
  const int sum = kSums[column % kSums.size()];
  return k == 0 ? sum >> 1 : k == 1 ? sum - (sum >> 1) : int(k == 2);
}

void fill_tables(const Workload& workload, Fill fill, Random& random, Operands& operands) {
  const double spread = fill == Fill::small ? 7 : fill == Fill::mid ? 90 : 7000;
  const double typical_sum =
      fill == Fill::boundary ? 128 : spread * std::sqrt(double(workload.taps()) * workload.k);
  for (int channel = 0; channel < workload.groups * workload.n; ++channel) {
    // Sums beyond 2^24 round on their way to FP32, and powers of two make ties.
    const bool huge = workload.bias && fill == Fill::full && channel % 4 == 3;
    const int reach = huge ? 1 << 28 : fill == Fill::boundary ? 1 : int(std::min(typical_sum, 1e8));
    if (workload.bias) operands.biases.push_back(uniform(random, -reach, reach));
    if (workload.result != Result::requantised) continue;
    const double scale = uniform(random, 20'000, 90'000) / 1000.0 / (huge ? reach : typical_sum);
    const bool ties = fill == Fill::boundary || fill == Fill::small;
    operands.scales.push_back(
        float(ties ? std::exp2(std::floor(std::log2(std::min(scale, 0.9)))) : scale));
  }
}

}  // namespace

Operands make_operands(const Workload& workload, Fill fill, uint64_t seed) {
  Random random(seed);
  const auto zero_point = [&](bool used, bool is_unsigned) {
    return used ? draw(random, fill == Fill::boundary ? Fill::mid : fill, is_unsigned ? 128 : 0,
                       is_unsigned)
                : uint8_t{0};
  };
  Operands operands{
      .a_zero = zero_point(workload.a_zero_point, workload.a_unsigned),
      .c_zero = zero_point(workload.result == Result::requantised, workload.c_unsigned)};
  const auto k = size_t(workload.k);
  const auto n = size_t(workload.n);
  const auto groups = size_t(workload.groups);
  const size_t depth = size_t(workload.taps()) * k;
  for (size_t channel = 0; workload.b_zero_point && channel < groups * n; ++channel) {
    operands.b_zeros.push_back(zero_point(true, workload.b_unsigned));
  }

  operands.a.resize(size_t(workload.images) * workload.rows.input * workload.columns.input *
                    groups * k);
  for (size_t i = 0; i < operands.a.size(); ++i) {
    operands.a[i] = fill == Fill::boundary
                        ? near_zero(boundary_a(i / k, i % k), operands.a_zero, workload.a_unsigned)
                        : draw(random, fill, operands.a_zero, workload.a_unsigned);
  }
  operands.b.resize(size_t(workload.weights_per_image ? workload.images : 1) * groups * depth * n);
  for (size_t i = 0; i < operands.b.size(); ++i) {
    const uint8_t zero =
        workload.b_zero_point ? operands.b_zeros[i / n / depth % groups * n + i % n] : 0;
    operands.b[i] = fill == Fill::boundary
                        ? near_zero(boundary_b(i / n % depth, i % n), zero, workload.b_unsigned)
                        : draw(random, fill, zero, workload.b_unsigned);
  }
  if (fill == Fill::full && k > 1) {
    operands.a[0] = operands.b[0] = 0x80;
    operands.a[1] = operands.b[n] = 0x7f;
  }
  fill_tables(workload, fill, random, operands);
  return operands;
}

}  // namespace tandem

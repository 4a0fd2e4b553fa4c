// The right answer to a workload, which every run on the RTL is compared with.
#include <algorithm>
#include <cmath>

#include "nest/operands.h"
#include "nest/taps.h"

namespace tandem {
namespace {

int value_of(uint8_t byte, bool is_unsigned) { return is_unsigned ? byte : int8_t(byte); }

void store(const Workload& workload, const Operands& operands, size_t channel, uint32_t total,
           std::vector<uint8_t>& result) {
  auto sum = int32_t(total + uint32_t(workload.bias ? operands.biases[channel] : 0));
  if (workload.relu) sum = std::max(sum, 0);
  switch (workload.result) {
    case Result::saturated:
      result.push_back(uint8_t(std::clamp(sum, -128, 127)));
      break;
    case Result::int32:
      for (int shift = 0; shift < 32; shift += 8) result.push_back(uint8_t(sum >> shift));
      break;
    case Result::requantised: {
      const double shifted = double(std::nearbyint(float(sum) * operands.scales[channel])) +
                             value_of(operands.c_zero, workload.c_unsigned);
      const double lowest = workload.c_unsigned ? 0 : -128;
      result.push_back(uint8_t(int(std::clamp(shifted, lowest, lowest + 255))));
    }
  }
}

/// B with its zero points taken off.
std::vector<int16_t> centred_weights(const Workload& workload, const Operands& operands) {
  const auto n = size_t(workload.n);
  const size_t group_size = size_t(workload.taps()) * size_t(workload.k) * n;
  std::vector<int16_t> weights(operands.b.size());
  for (size_t i = 0; i < weights.size(); ++i) {
    const size_t channel = i / group_size % size_t(workload.groups) * n + i % n;
    const uint8_t zero = workload.b_zero_point ? operands.b_zeros[channel] : 0;
    weights[i] =
        int16_t(value_of(operands.b[i], workload.b_unsigned) - value_of(zero, workload.b_unsigned));
  }
  return weights;
}

}  // namespace

std::vector<uint8_t> golden_result(const Workload& workload, const Operands& operands) {
  const std::vector<int16_t> weights = centred_weights(workload, operands);
  const int a_zero = workload.a_zero_point ? value_of(operands.a_zero, workload.a_unsigned) : 0;
  std::vector<uint8_t> result;
  std::vector<uint32_t> sums(size_t(workload.n));
  for (int64_t output = 0; output < workload.m() * workload.groups; ++output) {
    const int64_t group = output % workload.groups;
    std::ranges::fill(sums, 0);
    for_each_tap(workload, output, [&](int64_t first_input, int64_t first_weight) {
      const uint8_t* a = &operands.a[size_t(first_input)];
      const int16_t* b = &weights[size_t(first_weight)];
      for (int32_t k = 0; k < workload.k; ++k) {
        const int input = value_of(a[k], workload.a_unsigned) - a_zero;
        for (uint32_t& sum : sums) sum += uint32_t(input * *b++);
      }
    });
    for (size_t n = 0; n < sums.size(); ++n) {
      store(workload, operands, size_t(group) * sums.size() + n, sums[n], result);
    }
  }
  return result;
}

}  // namespace tandem

#include "nest/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <random>

namespace tandem {
namespace {

int64_t round_up(int64_t bytes, int64_t word) { return (bytes + word - 1) / word * word; }

int64_t element_bytes(const Workload& workload) { return workload.result == Result::int32 ? 4 : 1; }

int64_t result_rows(const Workload& workload) { return workload.m() * workload.groups; }

/// Spreads dense rows of `row_bytes` to `pitch` apart, from byte `base` of `memory`.
template <typename Element>
void scatter(std::span<const Element> dense, int64_t row_elements, std::vector<uint8_t>& memory,
             int64_t base, int64_t pitch) {
  for (int64_t row = 0; row * row_elements < std::ssize(dense); ++row) {
    std::memcpy(&memory[size_t(base + row * pitch)], &dense[size_t(row * row_elements)],
                size_t(row_elements) * sizeof(Element));
  }
}

std::vector<uint8_t> noise(int64_t bytes, std::mt19937_64& random) {
  std::vector<uint8_t> memory(size_t(round_up(bytes, 8)));
  for (size_t at = 0; at < memory.size(); at += 8) {
    const uint64_t word = random();
    std::memcpy(&memory[at], &word, sizeof word);
  }
  memory.resize(size_t(bytes));
  return memory;
}

}  // namespace

Layout make_layout(const Workload& workload, PortBytes ports, int64_t square_side) {
  if (square_side != 0) {
    const int64_t area = square_side * square_side;
    return {.a_pitch = square_side,
            .b_pitch = square_side,
            .c_pitch = square_side,
            .a_bytes = round_up(area, ports.a),
            .b_bytes = round_up(area, ports.b),
            .c_bytes = round_up(area, ports.c)};
  }
  const int64_t groups = workload.groups;
  Layout layout{.a_pitch = round_up(workload.k, ports.a),
                .b_pitch = round_up(workload.n, ports.b),
                .c_pitch = round_up(workload.n * element_bytes(workload), ports.c)};
  layout.a_bytes =
      layout.a_pitch * groups * workload.images * workload.rows.input * workload.columns.input;
  layout.b_bytes = layout.b_pitch * groups * workload.taps() * workload.k *
                   (workload.weights_per_image ? workload.images : 1);
  layout.c_bytes = layout.c_pitch * result_rows(workload);
  const auto table = [&](bool used, int64_t bytes) {
    return used ? std::exchange(layout.b_bytes, layout.b_bytes + bytes) : -1;
  };
  const bool requantised = workload.result == Result::requantised;
  layout.zero_points = table(workload.a_zero_point || requantised, ports.b);
  layout.b_zeros = table(workload.b_zero_point, groups * layout.b_pitch);
  layout.biases = table(workload.bias, 4 * groups * layout.b_pitch);
  layout.scales = table(requantised, 4 * groups * layout.b_pitch);
  return layout;
}

Memories lay_out(const Workload& workload, const Layout& layout, const Operands& operands,
                 uint64_t seed) {
  std::mt19937_64 random(~seed);
  Memories memories{noise(layout.a_bytes, random), noise(layout.b_bytes, random),
                    noise(layout.c_bytes, random)};
  scatter<uint8_t>(operands.a, workload.k, memories.a, 0, layout.a_pitch);
  scatter<uint8_t>(operands.b, workload.n, memories.b, 0, layout.b_pitch);
  if (layout.zero_points >= 0) {
    memories.b[size_t(layout.zero_points)] = workload.a_zero_point ? operands.a_zero : 0;
    memories.b[size_t(layout.zero_points) + 1] = operands.c_zero;
  }
  if (layout.b_zeros >= 0) {
    scatter<uint8_t>(operands.b_zeros, workload.n, memories.b, layout.b_zeros, layout.b_pitch);
  }
  if (layout.biases >= 0) {
    scatter<int32_t>(operands.biases, workload.n, memories.b, layout.biases, 4 * layout.b_pitch);
  }
  if (layout.scales >= 0) {
    scatter<float>(operands.scales, workload.n, memories.b, layout.scales, 4 * layout.b_pitch);
  }
  return memories;
}

std::vector<uint8_t> with_result(std::vector<uint8_t> c, const Workload& workload,
                                 const Layout& layout, std::span<const uint8_t> result) {
  scatter(result, workload.n * element_bytes(workload), c, 0, layout.c_pitch);
  return c;
}

std::vector<uint8_t> result_in(std::span<const uint8_t> c, const Workload& workload,
                               const Layout& layout) {
  std::vector<uint8_t> result;
  for (int64_t row = 0; row < result_rows(workload); ++row) {
    result.append_range(
        c.subspan(size_t(row * layout.c_pitch), size_t(workload.n * element_bytes(workload))));
  }
  return result;
}

std::string first_mismatch(std::span<const uint8_t> actual, std::span<const uint8_t> expected,
                           const Workload& workload, const Layout& layout) {
  const int64_t size = element_bytes(workload);
  const int64_t at = (std::ranges::mismatch(actual, expected).in1 - actual.begin()) / size * size;
  const auto value = [&](std::span<const uint8_t> c) -> int32_t {
    if (size == 1) return workload.c_unsigned ? c[size_t(at)] : int8_t(c[size_t(at)]);
    int32_t word = 0;
    std::memcpy(&word, &c[size_t(at)], sizeof word);
    return word;
  };
  const int64_t row = at / layout.c_pitch;
  const int64_t column = at % layout.c_pitch / size;
  if (row >= result_rows(workload) || column >= workload.n) {
    return fmt::format("C[{}][{}] is outside the result, yet changed from {} to {}", row, column,
                       value(expected), value(actual));
  }
  return fmt::format("C[{}][{}] is {}, expected {}", row / workload.groups,
                     row % workload.groups * workload.n + column, value(actual), value(expected));
}

}  // namespace tandem

// Lists of integers stored as arithmetic progressions, which is what keeps a plan small.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tandem::grid::plan {

using Int = std::int64_t;

/// `first, first + stride, ...`, `count` numbers in all.
struct Run {
  Int first = 0;
  Int count = 1;
  Int stride = 1;

  [[nodiscard]] Int last() const { return first + (count - 1) * stride; }
  auto operator<=>(const Run&) const = default;
};

using Runs = std::vector<Run>;

[[nodiscard]] Runs runs_of(std::span<const Int> numbers);
[[nodiscard]] std::vector<Int> expand(const Runs& runs);
[[nodiscard]] Int length(const Runs& runs);

template <typename Visit>
void for_each_number(const Runs& runs, Visit&& visit) {
  for (const Run& run : runs) {
    for (Int k = 0; k < run.count; ++k) visit(run.first + k * run.stride);
  }
}

constexpr Int ceil_div(Int a, Int b) { return (a + b - 1) / b; }

}  // namespace tandem::grid::plan

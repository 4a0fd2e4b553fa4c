#include "grid/plan/runs.h"

namespace tandem::grid::plan {

Runs runs_of(std::span<const Int> numbers) {
  Runs runs;
  for (size_t at = 0; at < numbers.size();) {
    const Int stride = at + 1 < numbers.size() ? numbers[at + 1] - numbers[at] : 1;
    size_t end = at + 1;
    while (end < numbers.size() && numbers[end] - numbers[end - 1] == stride) ++end;
    // Any two numbers are a progression, but the second may start a longer one.
    if (end == at + 2 && end < numbers.size() && stride != 1) --end;
    const auto count = static_cast<Int>(end - at);
    runs.push_back({.first = numbers[at], .count = count, .stride = count == 1 ? 1 : stride});
    at = end;
  }
  return runs;
}

std::vector<Int> expand(const Runs& runs) {
  std::vector<Int> numbers;
  numbers.reserve(length(runs));
  for_each_number(runs, [&](Int number) { numbers.push_back(number); });
  return numbers;
}

Int length(const Runs& runs) {
  Int total = 0;
  for (const Run& run : runs) total += run.count;
  return total;
}

}  // namespace tandem::grid::plan

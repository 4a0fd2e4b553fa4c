#include "core/error.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/text.h"

namespace tandem {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view unknown, std::span<const std::string> allowed) {
  if (allowed.empty()) return "none is allowed here";
  const std::string typed = lower_case(unknown);
  const auto distance = [&](const std::string& name) {
    return edit_distance(typed, lower_case(name));
  };
  const auto nearest = std::ranges::min_element(allowed, {}, distance);
  if (distance(*nearest) > std::min<size_t>(2, nearest->size() / 2)) {
    return fmt::format("allowed: {}", fmt::join(allowed, ", "));
  }
  return fmt::format("did you mean '{}'? Allowed: {}", *nearest, fmt::join(allowed, ", "));
}

}  // namespace tandem

// The words that one operand touches, described by its loops and never by walking them.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "grid/program.h"

namespace tandem::grid {

struct Axis {
  std::int64_t stride = 0;
  std::int64_t count = 0;
  bool operator==(const Axis&) const = default;
};

/// The addresses `first + sum(stride * k)` for every k below each axis's count. Axes may overlap,
/// so an address may occur many times.
struct Footprint {
  std::int64_t first = 0;
  std::vector<Axis> axes;  // positive strides in ascending order, after simplify()

  /// Adds an axis with a stride of either sign.
  void extend(std::int64_t stride, std::int64_t count);

  /// Sorts the axes and joins those that continue one another.
  void simplify();

  /// Also joins axes that overlap, for callers that ask which words occur and not how often.
  void simplify_as_set();

  [[nodiscard]] std::int64_t last() const;
  [[nodiscard]] std::uint64_t occurrences() const;

  /// About how many steps for_each_run() takes.
  [[nodiscard]] std::uint64_t work() const;

  bool operator==(const Footprint&) const = default;
};

struct FootprintHash {
  std::size_t operator()(const Footprint& footprint) const;
};

/// The simplified footprint of an operand that runs. The outermost loops are held at `trips`, and
/// the next one leaves out its first `skipped` trips.
[[nodiscard]] Footprint footprint_of(const Program& program, const Operand& operand,
                                     std::span<const std::uint64_t> trips = {},
                                     std::uint64_t skipped = 0);

namespace detail {

/// Whether counting how often each address occurs is less work than listing the occurrences.
[[nodiscard]] bool is_crowded(std::span<const Axis> axes);

/// Calls `visit(offset, times)` for each distinct sum of the axes, until it returns false.
bool count_sums(std::span<const Axis> axes,
                const std::function<bool(std::int64_t, std::uint64_t)>& visit);

template <class Visit>
bool visit_runs(std::int64_t first, std::int64_t length, std::span<const Axis> axes, Visit& visit) {
  if (axes.empty()) return visit(first, length, 1);
  if (axes.size() > 1 && is_crowded(axes)) {
    return count_sums(axes, [&](std::int64_t offset, std::uint64_t times) {
      return visit(first + offset, length, times);
    });
  }
  const Axis outer = axes.back();
  for (std::int64_t k = 0; k < outer.count; ++k, first += outer.stride) {
    const bool more = axes.size() == 1
                          ? visit(first, length, 1)
                          : visit_runs(first, length, axes.first(axes.size() - 1), visit);
    if (!more) return false;
  }
  return true;
}

}  // namespace detail

/// Calls `visit(first, length, times)` for runs of consecutive addresses that add up to a
/// simplified footprint. The steps are bounded by its extent, however large its loops. Stops, and
/// returns false, when `visit` returns false.
template <class Visit>
bool for_each_run(const Footprint& footprint, Visit visit) {
  const std::span<const Axis> axes = footprint.axes;
  if (axes.empty() || axes.front().stride != 1)
    return detail::visit_runs(footprint.first, 1, axes, visit);
  return detail::visit_runs(footprint.first, axes.front().count, axes.subspan(1), visit);
}

}  // namespace tandem::grid

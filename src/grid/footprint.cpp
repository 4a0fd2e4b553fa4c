#include "grid/footprint.h"

#include <xxhash.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace tandem::grid {
namespace {

std::int64_t reach_of(std::span<const Axis> axes) {
  std::int64_t reach = 0;
  for (const Axis& axis : axes) reach += axis.stride * (axis.count - 1);
  return reach;
}

std::uint64_t product_of(std::span<const Axis> axes) {
  std::uint64_t product = 1;
  for (const Axis& axis : axes) product *= static_cast<std::uint64_t>(axis.count);
  return product;
}

std::int64_t common_stride(std::span<const Axis> axes) {
  std::int64_t common = 0;
  for (const Axis& axis : axes) common = std::gcd(common, axis.stride);
  return std::max<std::int64_t>(common, 1);
}

std::uint64_t counting_work(std::span<const Axis> axes) {
  return static_cast<std::uint64_t>((reach_of(axes) / common_stride(axes)) + 1) * axes.size();
}

template <class CanJoin>
void join_axes(std::vector<Axis>& axes, CanJoin can_join) {
  std::ranges::sort(axes, {}, &Axis::stride);
  for (std::size_t inner = 0; inner < axes.size(); ++inner) {
    for (std::size_t outer = inner + 1; outer < axes.size();) {
      if (can_join(axes[inner], axes[outer])) {
        axes[inner].count += (axes[outer].count - 1) * (axes[outer].stride / axes[inner].stride);
        axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(outer));
      } else {
        ++outer;
      }
    }
  }
}

/// The product of (1 - x^(stride * count)) over the axes, by exponent, modulo 2^64.
std::map<std::int64_t, std::uint64_t> numerator_of(std::span<const Axis> axes, std::int64_t unit) {
  std::map<std::int64_t, std::uint64_t> product{{0, 1}};
  for (const Axis& axis : axes) {
    const auto before = product;
    for (const auto& [exponent, value] : before)
      product[exponent + (axis.stride / unit * axis.count)] -= value;
  }
  return product;
}

}  // namespace

void Footprint::extend(std::int64_t stride, std::int64_t count) {
  if (stride == 0 || count <= 1) return;
  if (stride < 0) first += stride * (count - 1);
  axes.push_back({.stride = std::abs(stride), .count = count});
}

void Footprint::simplify() {
  join_axes(axes, [](const Axis& inner, const Axis& outer) {
    return outer.stride == inner.stride * inner.count;
  });
}

void Footprint::simplify_as_set() {
  join_axes(axes, [](const Axis& inner, const Axis& outer) {
    return outer.stride % inner.stride == 0 && outer.stride <= inner.stride * inner.count;
  });
}

std::int64_t Footprint::last() const { return first + reach_of(axes); }

std::uint64_t Footprint::occurrences() const { return product_of(axes); }

std::uint64_t Footprint::work() const {
  const auto outer = std::span(axes).subspan(!axes.empty() && axes.front().stride == 1 ? 1 : 0);
  return std::min(product_of(outer), counting_work(outer) + 1);
}

std::size_t FootprintHash::operator()(const Footprint& footprint) const {
  return XXH3_64bits_withSeed(footprint.axes.data(), footprint.axes.size() * sizeof(Axis),
                              static_cast<std::uint64_t>(footprint.first));
}

Footprint footprint_of(const Program& program, const Operand& operand,
                       std::span<const std::uint64_t> trips, std::uint64_t skipped) {
  Footprint footprint{.first = operand.address, .axes = {}};
  for (const Term& term : program.terms_of(operand)) {
    const Node& loop = program.nodes[term.loop];
    if (loop.depth < trips.size()) {
      footprint.first += term.coefficient * static_cast<std::int64_t>(trips[loop.depth]);
      continue;
    }
    const std::uint64_t from = loop.depth == trips.size() ? skipped : 0;
    footprint.first += term.coefficient * static_cast<std::int64_t>(from);
    footprint.extend(term.coefficient, static_cast<std::int64_t>(loop.count - from));
  }
  footprint.simplify();
  return footprint;
}

bool detail::is_crowded(std::span<const Axis> axes) {
  return product_of(axes) > counting_work(axes);
}

// The counts are the coefficients of the product of (1 - x^(stride * count)) / (1 - x^stride). Each
// division is a running sum with a lag of one stride, so they stream out with no table of
// addresses.
bool detail::count_sums(std::span<const Axis> axes,
                        const std::function<bool(std::int64_t, std::uint64_t)>& visit) {
  struct RunningSum {
    std::vector<std::uint64_t> lagged;
    std::size_t at = 0;
  };
  const std::int64_t unit = common_stride(axes);
  std::vector<RunningSum> sums;
  for (const Axis& axis : axes)
    sums.push_back(
        {.lagged = std::vector<std::uint64_t>(static_cast<std::size_t>(axis.stride / unit))});

  const auto numerator = numerator_of(axes, unit);
  auto next = numerator.begin();
  const std::int64_t last = reach_of(axes) / unit;
  for (std::int64_t exponent = 0; exponent <= last; ++exponent) {
    std::uint64_t times = next->first == exponent ? (next++)->second : 0;
    for (RunningSum& sum : sums) {
      times = sum.lagged[sum.at] += times;
      if (++sum.at == sum.lagged.size()) sum.at = 0;
    }
    if (times != 0 && !visit(exponent * unit, times)) return false;
  }
  return true;
}

}  // namespace tandem::grid

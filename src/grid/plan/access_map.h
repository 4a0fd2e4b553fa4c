// Which words some code touches, how often, and whether it reads them before it writes them.
//
// An operand is enumerated over only the loops that move it. Its other loops multiply the count and
// cannot make a first touch earlier, so the result is exact, and a million epochs cost what one
// does.
#pragma once

#include <span>
#include <vector>

#include "grid/plan/code.h"

namespace tandem::grid::plan {

struct Use {
  Int word = 0;
  Int count = 0;         ///< reads and writes
  bool exposed = false;  ///< the first touch is a read
  bool written = false;
};

/// A loop that moves an operand.
struct Sweep {
  size_t depth = 0;
  Int count = 0;
  Int stride = 0;
  Int period = 0;  ///< accesses in one trip
  auto operator<=>(const Sweep&) const = default;
};

/// One operand, or several that name the same words in the same rhythm.
struct Access {
  Int word = 0;
  bool writes = false;
  std::vector<Sweep> sweeps;  ///< outermost first
  Int time = 0;               ///< accesses before its first
  Int repeats = 0;            ///< how often it touches each point of its sweeps
  Hull hull;
  size_t array = 0;  ///< in AccessMap::arrays()

  [[nodiscard]] Int stride(size_t depth) const;
  [[nodiscard]] Int points() const;
};

/// Calls `visit(word, time)` at every point of `sweeps`.
template <typename Visit>
void for_each_point(std::span<const Sweep> sweeps, Int word, Int time, Visit&& visit) {
  if (sweeps.empty()) return visit(word, time);
  const Sweep& sweep = sweeps.front();
  for (Int trip = 0; trip < sweep.count; ++trip, word += sweep.stride, time += sweep.period) {
    if (sweeps.size() == 1) {
      visit(word, time);
    } else {
      for_each_point(sweeps.subspan(1), word, time, visit);
    }
  }
}

class AccessMap {
 public:
  /// Limits on listing uses: the points enumerated, and the words that the arrays span.
  static constexpr Int kMaxPoints = Int{1} << 27;
  static constexpr Int kMaxSpan = Int{1} << 25;

  explicit AccessMap(CodeView code);

  [[nodiscard]] std::span<const Access> accesses() const { return accesses_; }

  /// The operands' hulls, joined where they overlap. No operand reaches from one into another.
  [[nodiscard]] std::span<const Hull> arrays() const { return arrays_; }

  [[nodiscard]] std::vector<std::vector<const Access*>> accesses_by_array() const;

  /// How many points uses() enumerates, saturated above kMaxPoints.
  [[nodiscard]] Int points(std::span<const Run> trips = {}) const;

  [[nodiscard]] bool can_list(std::span<const Run> trips = {}) const {
    return span_ <= kMaxSpan && points(trips) <= kMaxPoints;
  }

  /// Each touched word once, with the code's perfect nest restricted to `trips`. Needs can_list().
  [[nodiscard]] std::vector<Use> uses(std::span<const Run> trips = {}) const;

 private:
  std::vector<Access> accesses_;
  std::vector<Hull> arrays_;
  std::vector<Int> array_starts_;  // in the arrays laid end to end
  std::vector<Int> nest_;
  Int span_ = 0;
};

}  // namespace tandem::grid::plan

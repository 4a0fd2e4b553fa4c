// The same output bits for less energy or less time.
#pragma once

#include <optional>

#include "grid/optimize/parallelizer.h"
#include "grid/plan/computation.h"

namespace tandem::grid::plan {

enum class Goal { energy, time };

struct OptimizeOptions {
  Goal goal = Goal::energy;
  /// Nothing that takes more energy is chosen.
  std::optional<Uint128> max_energy_fj;
  /// Keeps to the serialized format, in a form that the benchmark's own scorer accepts.
  bool serial = false;
  ParallelLimits limits;
};

/// One candidate, exactly scored.
struct FrontPoint {
  enum class Kind { source, serial, plan };

  Kind kind = Kind::source;
  Cost cost;
  Int processors = 1;  ///< that share the compute phase with the most work
  bool chosen = false;
};

struct Optimized {
  Cost source;
  /// No placement or schedule of the source's live instructions does better on either cost.
  Cost lower_bound;
  /// The candidates that none beats on both costs, by rising energy.
  std::vector<FrontPoint> front;
  /// The best for the goal, which may be the source itself. Absent only if nothing is both within
  /// `max_energy_fj` and as good as the source on the goal.
  std::optional<Scored> best;
  /// Plans were wanted, but the program is beyond the limits on making them.
  bool only_placed = false;
};

/// The result is the same on every run. Throws InputError for `serial` with a plan.
[[nodiscard]] Optimized optimize(Scored source, const OptimizeOptions& options);

/// Also throws InputError if the program is not valid.
[[nodiscard]] Optimized optimize(Program source, const OptimizeOptions& options);

/// The best's score object, with `source`, `lower_bound` and `front`.
[[nodiscard]] Json to_json(const Optimized& optimized);

[[nodiscard]] std::string_view name_of_kind(FrontPoint::Kind kind);

}  // namespace tandem::grid::plan

#pragma once

#include "grid/optimize/timetable.h"
#include "grid/optimize/way.h"

namespace tandem::grid::plan {

/// Estimates one trip of a loop from its timetable, on one cluster.
class TripEstimator {
 public:
  explicit TripEstimator(const Cluster& cluster) : cluster_(cluster) {}

  /// Guesses the energy of the tiles' own accesses from how full they are.
  [[nodiscard]] Estimate roughly(const Timetable& timetable);

  /// Ranks each tile's words by use, as the plan will.
  [[nodiscard]] Estimate closely(const Timetable& timetable);

 private:
  /// The cost of one word of a flow.
  struct Tree {
    double energy_fj = 0;
    double latency = 0;
    std::vector<std::pair<size_t, double>> busy;  // cycles of each tile
  };

  /// All the time, and the energy of the exchanges.
  Estimate without_local_energy(const Timetable& timetable);
  const Tree& tree_of(const Flow& flow);

  const Cluster& cluster_;
  std::map<Flow, Tree> trees_;
};

}  // namespace tandem::grid::plan

// The concrete schedule of a legal plan.
#pragma once

#include "grid/plan/cell_map.h"
#include "grid/trace.h"

namespace tandem::grid::plan {

/// Streams the schedule from line `first` on, phase after phase. The lines before it are counted,
/// not walked.
void trace_plan(const Plan& plan, Uint128 first, const TraceSink& sink);

/// Where a phase stands in a run: the cells, the trips of the loops around it, and the cycle.
struct Moment {
  Cells cells;
  std::vector<Int> trips;
  Cycle now = 0;
};

// These stream one phase, or one round of it, and move `at.now` to its end.

void trace_tape(const Tape& tape, Moment& at, const std::function<void(const TraceLine&)>& take);
void trace_round(const Exchange& exchange, Int round, Moment& at,
                 const std::function<void(const TraceLine&)>& take);

}  // namespace tandem::grid::plan

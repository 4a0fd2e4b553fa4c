#pragma once

#include "search/agents/agent.h"
#include "search/ending.h"
#include "search/ledger.h"
#include "search/run.h"
#include "search/workers.h"

namespace tandem::search {

/// Runs one call of an agent, here or on a cluster.
using TurnTaker = std::function<TurnResult(Run&, const Turn&)>;

struct SwarmPlan {
  Agent agent;
  std::string task;  ///< the user's own goal; empty for the usual one
  size_t workers = 1;
  size_t iterations = 1;  ///< for each worker, over all of the run's resumptions
  double call_seconds = 0;
  BudgetOptions budget;
};

/// Lets each worker call its agent, and evaluates what it leaves, until its iterations, the money
/// or the time are used. Each call starts from the worker's own best machine and is told of
/// everyone's results. Worker N's best is kept in RUN/workers/N/best.diff.
Ending run_swarm(Run& run, const SwarmPlan& plan, const TurnTaker& take_turn,
                 const Deadline& deadline);

}  // namespace tandem::search

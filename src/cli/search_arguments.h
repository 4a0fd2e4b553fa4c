#pragma once

#include "cli/target_arguments.h"
#include "search/options.h"

namespace tandem::cli {

inline void declare_agent(Arguments& arguments, search::SearchOptions& options) {
  constexpr double kMostUsd = 1e7;
  arguments.add("--agent", options.agent, "Let this coding agent rewrite the machine")
      .choices({"claude", "codex", "opencode"});
  arguments.add("--agent-command", options.agent_command, "Or any other program that speaks MCP")
      .shown_as("COMMAND");
  arguments.add("--model", options.model, "The agent's model");
  arguments.add("--task", options.task, "A file with your own goal for the agent").shown_as("FILE");
  arguments.add("--budget-usd", options.budget_usd, "The most that this run may cost")
      .range(0, kMostUsd);
  arguments
      .add("--total-budget-usd", options.total_budget_usd, "The most that all your runs may cost")
      .range(0, kMostUsd);
  arguments
      .add("--call-usd", options.call_usd,
           "What one call reserves; an even share, up to 5, by default")
      .range(0, kMostUsd);
  arguments.add("--call-minutes", options.call_minutes, "Stop a call that runs longer")
      .range(0.01, 1e5);
  arguments.add("--prices", options.prices, "Token prices, for an agent that reports no dollars")
      .shown_as("FILE");
}

/// The arguments of `search`, which `preflight` takes too.
inline void declare_search(Arguments& arguments, TargetChoice& choice,
                           search::SearchOptions& options) {
  declare_measured_target(arguments, choice);
  arguments.add("--out", options.out, "The run's folder, runs/NAME by default; it is resumed")
      .shown_as("RUN");
  arguments
      .add("--iterations", options.iterations,
           "Knob settings in all (16 by default), or calls for each agent (3)")
      .range(0, 1e9);
  arguments.add("--workers", options.workers, "Evaluations or agents at once")
      .range(1, search::kMaxWorkers);
  arguments.add("--seed", options.seed, "Of proposals and operands; 1 by default");
  arguments.add("--hours", options.hours, "Start no new work after this long").range(0, 1e5);
  arguments.add("--limit", options.limits, "The most that the best may use, as dsp=16; repeats")
      .shown_as("COST=N");
  arguments.add("--ray", options.ray, "Work on the Ray cluster at this address")
      .shown_as("ADDRESS");
  declare_agent(arguments, options);
}

}  // namespace tandem::cli

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "search/agents/swarm.h"

namespace tandem::search {

/// Under three minutes of tinytpu on two cores.
inline constexpr uint64_t kDefaultKnobTries = 16;
inline constexpr uint64_t kDefaultAgentIterations = 3;
inline constexpr uint64_t kMaxWorkers = 4096;

struct SearchOptions {
  fs::path out;                  ///< the run's folder; empty for default_run_folder
  std::optional<uint64_t> seed;  ///< of proposals and operands; 1, or the resumed run's
  /// How many knob settings the run should have tried, or how many calls each agent should have
  /// made, over all its resumptions. Unlimited by default if `hours` is given.
  std::optional<uint64_t> iterations;
  std::optional<uint64_t> workers;  ///< by default one agent, or one a core up to four
  std::optional<double> hours;      ///< no new work starts after this long
  std::vector<std::string> limits;  ///< "dsp=16"; if none is given, the resumed run's
  std::string ray;                  ///< the address of a Ray cluster; empty to work here

  // With neither of the next two, the knob proposer searches.
  std::string agent;          ///< "claude", "codex" or "opencode"
  std::string agent_command;  ///< a shell command that speaks MCP
  std::string model;
  fs::path task;    ///< a file with the user's own goal
  fs::path prices;  ///< a TOML table of token prices
  std::optional<double> budget_usd;
  std::optional<double> total_budget_usd;  ///< of all this user's runs
  std::optional<double> call_usd;          ///< by default an even share of the budget, up to $5
  double call_minutes = 60;                ///< after which a call counts as hung
};

/// The swarm that the options ask for, with its files read; nothing for a knob search.
/// Throws InputError if they do not fit together.
[[nodiscard]] std::optional<SwarmPlan> plan_swarm(const SearchOptions& options);

}  // namespace tandem::search

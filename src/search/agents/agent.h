#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files.h"

namespace tandem::search {

/// Dollars for a million tokens.
struct Price {
  double input = 0;
  double cached_input = 0;
  double output = 0;
};

/// The price of `model` in a TOML file with a table for each model. Throws InputError.
[[nodiscard]] Price read_price(const fs::path& file, const std::string& model);

/// Which agent to run.
struct Agent {
  std::string name;     ///< "claude", "codex" or "opencode"; empty for a command
  std::string command;  ///< a shell command that speaks MCP
  std::string model;    ///< empty for the agent's own default
  std::optional<Price> price;

  [[nodiscard]] std::string label() const { return name.empty() ? "command" : name; }
};

/// One call of an agent, which works on the copy named by worker_name.
struct Turn {
  int64_t id = 0;  ///< in the run store's calls; 0 on a cluster's node, which keeps none
  Agent agent;
  std::string prompt;
  int64_t worker = 1;
  int64_t iteration = 1;
  double reserved_usd = 0;
  double allowance_usd = 0;  ///< it is stopped once it has spent this
  double seconds = 0;        ///< or has run this long
};

[[nodiscard]] std::string worker_name(int64_t worker);

/// How a call may end. Only the first two use up an iteration.
inline constexpr const char* kDone = "done";
inline constexpr const char* kFailed = "failed";    ///< it crashed or hung, or its node was lost
inline constexpr const char* kOutage = "outage";    ///< the model was rate-limited or unreachable
inline constexpr const char* kRefused = "refused";  ///< it never started, as with a bad key
inline constexpr const char* kInterrupted = "interrupted";

/// What came of a call, with model keys taken out.
struct TurnResult {
  std::string outcome = kFailed;
  std::string note;  ///< the agent's last words, or what went wrong
  std::string model;
  double seen_usd = 0;      ///< what it is known to have cost
  bool cost_known = false;  ///< whether that is all it cost
  std::string transcript;
};

}  // namespace tandem::search

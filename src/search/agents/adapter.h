#pragma once

#include <memory>

#include "core/json.h"
#include "core/process.h"
#include "search/agents/agent.h"
#include "search/environment.h"

namespace tandem::search {

/// Where a call runs.
struct Launch {
  const Turn& turn;
  fs::path home;                    ///< an empty folder of its own
  std::vector<std::string> server;  ///< the command that gives Tandem's tools over stdio
};

/// What an agent's output has said so far.
struct Account {
  double usd = 0;  ///< by its own count; 0 if it gives none
  double input_tokens = 0, cached_tokens = 0, output_tokens = 0;
  bool complete = false;  ///< these cover every request that it has made
  bool finished = false;  ///< it will make no more
  bool answered = false;  ///< the model has produced something
  std::string model;
  std::string last_words;
  std::string error;    ///< why it gave up, if it did
  bool outage = false;  ///< that error should pass by itself
};

/// How one kind of agent is started headless, with only Tandem's tools, and how it reports.
class Adapter {
 public:
  virtual ~Adapter() = default;

  /// Throws InputError, saying what to set, unless `environment` lets the agent reach its model.
  virtual void check_credentials(const Agent& agent, const Environment& environment) const = 0;

  /// Adds arguments and variables to `invocation`, which has the program and the user's
  /// environment. The prompt arrives on stdin.
  virtual void configure(Invocation& invocation, const Launch& launch) = 0;

  /// Takes in one JSON object of its stdout.
  virtual void read(const Json& event, Account& account) = 0;
};

[[nodiscard]] std::unique_ptr<Adapter> claude_adapter();
[[nodiscard]] std::unique_ptr<Adapter> codex_adapter();
[[nodiscard]] std::unique_ptr<Adapter> opencode_adapter();
[[nodiscard]] std::unique_ptr<Adapter> command_adapter();

/// What an agent's program prints for a question that needs no model, asked with no key and an
/// empty home. Throws ToolError if it fails.
[[nodiscard]] std::string ask_agent(const fs::path& program, std::vector<std::string> arguments);

/// The string at a JSON pointer, or "" if there is none.
[[nodiscard]] std::string text_at(const Json& event, const char* pointer);

/// The number at a JSON pointer, or 0 if there is none or it is negative.
[[nodiscard]] double amount_at(const Json& event, const char* pointer);

/// Whether an HTTP status, or with none a message, tells of a rate limit or an outage.
[[nodiscard]] bool is_passing_fault(double status, std::string_view message);

/// Writes the usual "mcpServers" file for the launch's server, and returns its path.
[[nodiscard]] fs::path write_mcp_config(const Launch& launch);

}  // namespace tandem::search

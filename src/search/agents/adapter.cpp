#include "search/agents/adapter.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "core/cache.h"
#include "core/error.h"
#include "core/text.h"

namespace tandem::search {
namespace {

const Json* find(const Json& event, const char* pointer) {
  const Json::json_pointer place(pointer);
  return event.contains(place) ? &event.at(place) : nullptr;
}

/// Any program, as docs/agents.md describes.
class CommandAdapter : public Adapter {
 public:
  void check_credentials(const Agent& /*agent*/, const Environment& /*unused*/) const override {}

  void configure(Invocation& invocation, const Launch& launch) override {
    const Turn& turn = launch.turn;
    invocation.argv.insert(invocation.argv.end(), {"-c", turn.agent.command});
    Environment& variables = invocation.environment;
    variables["TANDEM_MCP_CONFIG"] = write_mcp_config(launch);
    variables["TANDEM_MCP_COMMAND"] =
        fmt::to_string(fmt::join(launch.server | std::views::transform(shell_word), " "));
    variables["TANDEM_BUDGET_USD"] = fmt::format("{:.6f}", turn.allowance_usd);
    variables["TANDEM_MODEL"] = turn.agent.model;
    variables["TANDEM_WORKER"] = fmt::to_string(turn.worker);
    variables["TANDEM_ITERATION"] = fmt::to_string(turn.iteration);
  }

  void read(const Json& event, Account& account) override {
    if (event.contains("model")) account.model = text_at(event, "/model");
    if (event.contains("summary")) account.last_words = text_at(event, "/summary");
    account.answered = true;
    account.usd = std::max(account.usd, amount_at(event, "/cost_usd"));
    if (event.contains("usage")) {
      account.cached_tokens = amount_at(event, "/usage/cached_input_tokens");
      account.input_tokens =
          std::max(0.0, amount_at(event, "/usage/input_tokens") - account.cached_tokens);
      account.output_tokens = amount_at(event, "/usage/output_tokens");
    }
    const Json* cost = find(event, "/cost_usd");
    account.complete |= (cost != nullptr && cost->is_number() && *cost >= 0) ||
                        account.input_tokens + account.output_tokens > 0;
  }
};

}  // namespace

std::unique_ptr<Adapter> command_adapter() { return std::make_unique<CommandAdapter>(); }

std::string ask_agent(const fs::path& program, std::vector<std::string> arguments) {
  const ScratchFolder home;
  arguments.insert(arguments.begin(), program);
  Outcome outcome =
      run({.argv = arguments,
           .folder = home.path(),
           .environment = {{"HOME", home.path()}, {"PATH", user_environment()["PATH"]}},
           .limits = {.wall_seconds = 300}});
  if (!outcome.ok()) tool_failed("`{}` {}", fmt::join(arguments, " "), last_gasp(outcome));
  return std::move(outcome.out);
}

std::string text_at(const Json& event, const char* pointer) {
  const Json* found = find(event, pointer);
  return found != nullptr && found->is_string() ? found->get<std::string>() : "";
}

double amount_at(const Json& event, const char* pointer) {
  const Json* found = find(event, pointer);
  return found != nullptr && found->is_number() ? std::max(0.0, found->get<double>()) : 0;
}

bool is_passing_fault(double status, std::string_view message) {
  if (status != 0) return status == 408 || status == 429 || status >= 500;
  const std::string lowered = lower_case(message);
  return std::ranges::any_of(std::array{"rate limit", "overloaded", "at capacity", "unavailable",
                                        "timed out", "connect", "error sending request"},
                             [&](const char* sign) { return lowered.contains(sign); });
}

fs::path write_mcp_config(const Launch& launch) {
  Json config;
  config["mcpServers"]["tandem"] = {
      {"command", launch.server.front()},
      {"args", std::vector(launch.server.begin() + 1, launch.server.end())}};
  fs::path file = launch.home / "mcp.json";
  write_file(file, to_text(config));
  return file;
}

}  // namespace tandem::search

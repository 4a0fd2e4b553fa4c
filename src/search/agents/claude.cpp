#include <algorithm>

#include "core/error.h"
#include "search/agents/adapter.h"

namespace tandem::search {
namespace {

class ClaudeAdapter : public Adapter {
 public:
  void check_credentials(const Agent& /*agent*/, const Environment& environment) const override {
    if (std::ranges::none_of(std::array{"ANTHROPIC_API_KEY", "CLAUDE_CODE_USE_BEDROCK",
                                        "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"},
                             [&](const char* name) { return environment.contains(name); })) {
      bad_input("claude has no credentials: set ANTHROPIC_API_KEY");
    }
  }

  void configure(Invocation& invocation, const Launch& launch) override {
    const Turn& turn = launch.turn;
    invocation.argv.insert(
        invocation.argv.end(),
        {"--print", "--bare", "--output-format", "stream-json", "--verbose",
         "--no-session-persistence", "--disable-slash-commands", "--tools", "", "--mcp-config",
         write_mcp_config(launch), "--strict-mcp-config", "--allowedTools", "mcp__tandem",
         "--max-budget-usd", fmt::format("{:.6f}", turn.allowance_usd)});
    if (!turn.agent.model.empty()) invocation.argv.push_back("--model=" + turn.agent.model);
    invocation.environment["CLAUDE_CONFIG_DIR"] = launch.home;
    invocation.environment["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1";
  }

  void read(const Json& event, Account& account) override {
    const std::string type = text_at(event, "/type");
    if (type == "system" && event.contains("model")) account.model = text_at(event, "/model");
    if (type == "assistant" && !event.contains("error")) account.answered = true;
    if (type != "result") return;
    account.complete = account.finished = true;
    account.usd = amount_at(event, "/total_cost_usd");
    account.input_tokens = amount_at(event, "/usage/input_tokens") +
                           amount_at(event, "/usage/cache_creation_input_tokens");
    account.cached_tokens = amount_at(event, "/usage/cache_read_input_tokens");
    account.output_tokens = amount_at(event, "/usage/output_tokens");
    const std::string subtype = text_at(event, "/subtype");
    account.last_words = text_at(event, "/result");
    if (event.value("is_error", Json()) == true && subtype != "error_max_budget_usd") {
      account.error = account.last_words.empty() ? subtype : account.last_words;
      account.outage = is_passing_fault(amount_at(event, "/api_error_status"), account.error);
    }
  }
};

}  // namespace

std::unique_ptr<Adapter> claude_adapter() { return std::make_unique<ClaudeAdapter>(); }

}  // namespace tandem::search

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "search/agents/adapter.h"

namespace tandem::search {
namespace {

constexpr const char* kConfigVariable = "OPENCODE_CONFIG_CONTENT";

/// Of the user's configuration only the providers are taken.
Json providers(const Environment& environment) {
  if (!environment.contains(kConfigVariable)) return Json::object();
  const Json config = Json::parse(environment.at(kConfigVariable), nullptr, false, true);
  if (!config.is_object()) bad_input("{} is not a JSON object", kConfigVariable);
  return config.value("provider", Json::object());
}

class OpencodeAdapter : public Adapter {
 public:
  void check_credentials(const Agent& agent, const Environment& environment) const override {
    if (!agent.model.contains('/')) bad_input("opencode needs --model PROVIDER/MODEL");
    const std::string provider = agent.model.substr(0, agent.model.find('/'));
    const auto is_its_key = [&](const auto& variable) {
      const std::string name = lower_case(variable.first);
      return name.starts_with(replace_all(provider, "-", "_")) && name.ends_with("_key");
    };
    if (!providers(environment).contains(provider) &&
        std::ranges::none_of(environment, is_its_key)) {
      bad_input(
          "opencode has no credentials for '{}': set its API key variable, or define the provider "
          "in {}",
          provider, kConfigVariable);
    }
  }

  void configure(Invocation& invocation, const Launch& launch) override {
    // With no title, opencode asks the model for one and reports no cost for it.
    invocation.argv.insert(invocation.argv.end(), {"run", "--pure", "--format", "json", "--title",
                                                   "tandem", "--model=" + launch.turn.agent.model});
    Environment& variables = invocation.environment;
    Json config{{"provider", providers(variables)},
                {"share", "disabled"},
                {"snapshot", false},
                // The last rule that matches wins.
                {"permission", {{"*", "deny"}, {"tandem_*", "allow"}}}};
    config["mcp"]["tandem"] = {{"type", "local"}, {"command", launch.server}, {"timeout", 600'000}};
    std::erase_if(variables, [](const auto& variable) {
      return variable.first.starts_with("OPENCODE_") && !variable.first.ends_with("_KEY");
    });
    variables[kConfigVariable] = to_text(config);
    for (const char* part : {"AUTOUPDATE", "MODELS_FETCH", "PROJECT_CONFIG", "CLAUDE_CODE"}) {
      variables[fmt::format("OPENCODE_DISABLE_{}", part)] = "1";
    }
  }

  void read(const Json& event, Account& account) override {
    const std::string type = text_at(event, "/type");
    if (type == "step_start") {
      account.answered = true;
      ++unfinished_steps_;
    } else if (type == "step_finish") {
      --unfinished_steps_;
      account.finished = text_at(event, "/part/reason") == "stop";
      account.usd += amount_at(event, "/part/cost");
      account.input_tokens +=
          amount_at(event, "/part/tokens/input") + amount_at(event, "/part/tokens/cache/write");
      account.cached_tokens += amount_at(event, "/part/tokens/cache/read");
      account.output_tokens +=
          amount_at(event, "/part/tokens/output") + amount_at(event, "/part/tokens/reasoning");
    } else if (type == "text") {
      account.last_words = text_at(event, "/part/text");
    } else if (type == "error") {
      account.error = text_at(event, "/error/name") + ": " + text_at(event, "/error/data/message");
      account.outage = is_passing_fault(amount_at(event, "/error/data/statusCode"), account.error);
    }
    // Some versions drop the last step's cost.
    account.complete = account.answered && unfinished_steps_ <= 0;
  }

 private:
  int unfinished_steps_ = 0;
};

}  // namespace

std::unique_ptr<Adapter> opencode_adapter() { return std::make_unique<OpencodeAdapter>(); }

}  // namespace tandem::search

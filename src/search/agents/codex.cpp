#include <fstream>

#include "core/error.h"
#include "core/text.h"
#include "search/agents/adapter.h"

namespace tandem::search {
namespace {

/// Each of these gives the model a tool of codex's own, or reaches a service other than the model.
constexpr std::array kFeaturesOff{"apps",         "browser_use", "computer_use",
                                  "goals",        "hooks",       "image_generation",
                                  "multi_agent",  "plugins",     "shell_snapshot",
                                  "shell_tool",   "sleep_tool",  "tool_suggest",
                                  "unified_exec", "view_image",  "unbounded_connection_retries"};

constexpr std::array kSettingsOff{"agents.enabled",
                                  "analytics.enabled",
                                  "features.api_key_model_discovery",
                                  "skills.bundled.enabled",
                                  "skills.include_instructions",
                                  "tools.experimental_request_user_input.enabled",
                                  "tools.update_plan.enabled"};

/// No setting removes the tools that a model's entry in codex's catalogue asks for: a patch tool,
/// sub-agents and a JavaScript runner. So codex is given its own catalogue without them.
fs::path write_plain_catalogue(const fs::path& codex, const fs::path& folder) {
  Json catalogue = Json::parse(ask_agent(codex, {"debug", "models", "--bundled"}), nullptr, false);
  if (!catalogue.contains("models")) tool_failed("`codex debug models` gave no list of models");
  for (Json& model : catalogue["models"]) {
    for (const char* field : {"apply_patch_tool_type", "multi_agent_version", "tool_mode"}) {
      model.erase(field);
    }
    model.update(
        {{"experimental_supported_tools", Json::array()}, {"supports_search_tool", false}});
  }
  fs::path file = folder / "catalogue.json";
  write_file(file, to_text(catalogue));
  return file;
}

/// The HTTP status in one of codex's error messages, or 0. It has words of its own for 500.
int http_status_in(std::string_view message) {
  for (const std::string_view label : {"last status: ", "unexpected status "}) {
    const size_t at = message.find(label);
    if (at == std::string_view::npos) continue;
    return parse_number<int>(message.substr(at + label.size(), 3)).value_or(0);
  }
  return message.contains("high demand") ? 500 : 0;
}

class CodexAdapter : public Adapter {
 public:
  void check_credentials(const Agent& /*agent*/, const Environment& environment) const override {
    if (!environment.contains("CODEX_API_KEY") && !environment.contains("OPENAI_API_KEY")) {
      bad_input("codex has no credentials: set OPENAI_API_KEY");
    }
  }

  void configure(Invocation& invocation, const Launch& launch) override {
    std::vector<std::string>& argv = invocation.argv;
    Environment& variables = invocation.environment;
    argv.insert(argv.end(), {"exec", "--json", "--skip-git-repo-check", "--ignore-user-config",
                             "--sandbox", "read-only"});
    // JSON's strings, lists and booleans are also TOML's.
    const auto set = [&](std::string_view key, const Json& value) {
      argv.insert(argv.end(), {"-c", fmt::format("{}={}", key, to_text(value))});
    };
    for (const char* feature : kFeaturesOff) set(fmt::format("features.{}", feature), false);
    for (const char* setting : kSettingsOff) set(setting, false);
    set("model_catalog_json", write_plain_catalogue(argv.front(), launch.home).string());
    set("web_search", "disabled");
    set("project_doc_max_bytes", 0);
    set("approval_policy", "never");
    set("tool_output_token_limit", 30'000);
    set("mcp_servers.tandem.command", launch.server.front());
    set("mcp_servers.tandem.args", std::vector(launch.server.begin() + 1, launch.server.end()));
    set("mcp_servers.tandem.required", true);
    set("mcp_servers.tandem.tool_timeout_sec", 600);
    set("mcp_servers.tandem.default_tools_approval_mode", "approve");
    if (!launch.turn.agent.model.empty()) set("model", launch.turn.agent.model);
    if (!variables.contains("CODEX_API_KEY"))
      variables["CODEX_API_KEY"] = variables["OPENAI_API_KEY"];
    // Codex ignores this variable, and would send the key and the prompt to OpenAI instead.
    if (variables.contains("OPENAI_BASE_URL")) {
      set("model_provider", "endpoint");
      set("model_providers.endpoint.name", "OPENAI_BASE_URL");
      set("model_providers.endpoint.base_url", variables["OPENAI_BASE_URL"]);
      set("model_providers.endpoint.env_key", "CODEX_API_KEY");
    }
    variables["CODEX_HOME"] = launch.home;
    sessions_ = launch.home / "sessions";
  }

  void read(const Json& event, Account& account) override {
    const std::string type = text_at(event, "/type");
    const std::string item = text_at(event, "/item/type");
    if (!item.empty() && item != "error") account.answered = true;
    if (item == "agent_message") account.last_words = text_at(event, "/item/text");
    follow_session_log(account);
    if (type == "turn.completed") {
      take_usage(event.value("usage", Json()), account);
      account.complete = account.finished = true;
    } else if (type == "turn.failed") {
      account.error = text_at(event, "/error/message");
      const int status = http_status_in(account.error);
      account.outage = is_passing_fault(status, account.error);
      // A refused request is not billed, and the log has counted those before it.
      account.complete = status != 0;
    }
  }

 private:
  static void take_usage(const Json& usage, Account& account) {
    account.cached_tokens = amount_at(usage, "/cached_input_tokens");
    account.input_tokens = std::max(0.0, amount_at(usage, "/input_tokens") - account.cached_tokens);
    account.output_tokens = amount_at(usage, "/output_tokens");
  }

  /// Stdout tells of tokens only when the whole call ends; the log does after every request.
  void follow_session_log(Account& account) {
    std::error_code absent;
    for (const auto& entry : fs::recursive_directory_iterator(sessions_, absent)) {
      if (!log_.is_open() && entry.path().extension() == ".jsonl") log_.open(entry.path());
    }
    log_.clear();
    for (std::string piece; std::getline(log_, piece);) {
      line_ += piece;
      if (log_.eof()) break;
      const Json record = Json::parse(std::exchange(line_, {}), nullptr, false);
      if (text_at(record, "/type") == "turn_context") {
        account.model = text_at(record, "/payload/model");
      }
      if (amount_at(record, "/payload/info/total_token_usage/input_tokens") > 0) {
        take_usage(record["payload"]["info"]["total_token_usage"], account);
      }
    }
  }

  fs::path sessions_;
  std::ifstream log_;
  std::string line_;
};

}  // namespace

std::unique_ptr<Adapter> codex_adapter() { return std::make_unique<CodexAdapter>(); }

}  // namespace tandem::search

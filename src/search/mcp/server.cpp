#include "search/mcp/server.h"

#include <algorithm>
#include <list>
#include <thread>

#include "core/error.h"
#include "core/installation.h"
#include "core/interrupt.h"
#include "core/text.h"
#include "search/environment.h"
#include "search/workers.h"

namespace tandem::search {
namespace {

constexpr std::string_view kStatelessRevision = "2026-07-28";
constexpr std::array<std::string_view, 2> kHandshakeRevisions{"2025-11-25", "2025-06-18"};
constexpr const char* kRevisionKey = "io.modelcontextprotocol/protocolVersion";
constexpr const char* kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";

constexpr size_t kMaxMessageBytes = size_t{8} << 20;
constexpr size_t kMaxResultBytes = size_t{1} << 20;
constexpr size_t kMaxSlowCalls = 16;
constexpr double kSecondsAfterInputEnds = 15;

enum Code : int {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kUnknownMethod = -32601,
  kInvalidParams = -32602,
  kUnsupportedRevision = -32022,
};

struct RpcError : std::runtime_error {
  RpcError(Code number, const std::string& message, Json details = {})
      : std::runtime_error(message), code(number), data(std::move(details)) {}

  Code code;
  Json data;
};

/// An object's field; null if there is none, or if it is no object.
const Json& field(const Json& object, const char* name) {
  static const Json none;
  return object.contains(name) ? object.at(name) : none;
}

Json revisions() { return {kStatelessRevision, kHandshakeRevisions[0], kHandshakeRevisions[1]}; }
Json identity() { return {{"name", "tandem"}, {"version", version()}}; }

/// Whether the request is of the revision that has no handshake.
bool is_stateless(const Json& params) {
  const Json& revision = field(field(params, "_meta"), kRevisionKey);
  if (revision.is_null()) return false;
  if (!std::ranges::contains(revisions(), revision)) {
    throw RpcError(kUnsupportedRevision, "unsupported protocol version",
                   {{"supported", revisions()}, {"requested", revision}});
  }
  if (revision != kStatelessRevision) return false;
  if (!field(params["_meta"], kCapabilitiesKey).is_object()) {
    throw RpcError(kInvalidParams, fmt::format("_meta needs {}", kCapabilitiesKey));
  }
  return true;
}

void check_arguments(const Json& schema, const Json& arguments) {
  const Json& properties = field(schema, "properties");
  std::vector<std::string> names;
  for (const auto& [name, property] : properties.items()) names.push_back(name);
  for (const auto& [name, value] : arguments.items()) {
    if (!properties.contains(name)) bad_input("no argument '{}'; {}", name, suggest(name, names));
    const std::string type = properties[name].value("type", value.type_name());
    if (type == "integer" ? !value.is_number_integer() : type != value.type_name()) {
      bad_input("the argument '{}' must be of type {}", name, type);
    }
  }
  for (const Json& name : field(schema, "required")) {
    if (!arguments.contains(name)) bad_input("the argument {} is missing", to_text(name));
  }
}

Json text_result(const std::string& text, bool is_error) {
  return {{"content", Json::array({{{"type", "text"}, {"text", text}}})}, {"isError", is_error}};
}

Json call_tool(const McpTool& tool, const Json& arguments) {
  try {
    check_arguments(tool.input_schema, arguments);
    Json value = tool.call(arguments);
    const std::string text = value.is_string() ? value.get<std::string>() : to_text(value);
    if (text.size() > kMaxResultBytes) {
      bad_input("the result is {} bytes, over the limit of {}; ask for less", text.size(),
                kMaxResultBytes);
    }
    Json result = text_result(text, false);
    if (value.is_object()) result["structuredContent"] = std::move(value);
    return result;
  } catch (const Interrupted&) {
    throw;
  } catch (const InputError& error) {
    return text_result(error.what(), true);
  } catch (const std::exception& error) {
    return text_result(fmt::format("Tandem's tools failed, not your change: {}", error.what()),
                       true);
  }
}

class Session {
 public:
  Session(Channel& channel, const std::vector<McpTool>& tools, std::string_view instructions)
      : channel_(channel), tools_(tools), instructions_(instructions) {}

  void serve() {
    const Redactor redact;
    while (auto line = channel_.read_line(kMaxMessageBytes)) {
      if (!trim(*line).empty()) receive(redact(std::move(*line)));
    }
    // A script may send its requests and close at once.
    for (const Deadline grace(kSecondsAfterInputEnds); calls_in_hand() > 0 && !grace.passed();) {
      pause_for(std::chrono::milliseconds(5));
    }
  }

 private:
  struct SlowCall {
    Json id;
    std::atomic<bool> finished = false;
    std::jthread thread;
  };

  static Json parse(const std::string& line) {
    if (line.size() > kMaxMessageBytes) {
      throw RpcError(kInvalidRequest, fmt::format("a message may be {} bytes", kMaxMessageBytes));
    }
    try {
      return parse_json(line, "the message");
    } catch (const InputError& error) {
      throw RpcError(kParseError, error.what());
    }
  }

  void receive(const std::string& line) {
    Json id;
    try {
      const Json message = parse(line);
      if (message.contains("result") || message.contains("error")) return;
      const Json& named = field(message, "id");
      if (named.is_string() || named.is_number()) id = named;
      if (field(message, "jsonrpc") != "2.0" || !field(message, "method").is_string() ||
          (message.contains("id") && id.is_null())) {
        throw RpcError(kInvalidRequest, "this is not a JSON-RPC 2.0 request");
      }
      if (!id.is_null()) {
        answer(id, message["method"], field(message, "params"));
      } else if (message["method"] == "notifications/cancelled") {
        cancel(field(field(message, "params"), "requestId"));
      }
    } catch (const RpcError& error) {
      Json body{{"code", error.code}, {"message", error.what()}};
      if (!error.data.is_null()) body["data"] = error.data;
      send({{"jsonrpc", "2.0"}, {"id", id}, {"error", body}});
    }
  }

  void answer(const Json& id, const std::string& method, const Json& params) {
    const bool stateless = is_stateless(params) || method == "server/discover";
    if (method == "tools/call") {
      call(id, params, stateless);
      return;
    }
    Json result = Json::object();
    if (method == "initialize" || method == "server/discover") {
      result = introduction(method, field(params, "protocolVersion"));
    } else if (method == "tools/list") {
      for (const McpTool& tool : tools_) {
        result["tools"].push_back({{"name", tool.name},
                                   {"description", tool.description},
                                   {"inputSchema", tool.input_schema}});
      }
    } else if (method != "ping") {
      throw RpcError(kUnknownMethod, fmt::format("no method '{}'", method));
    }
    if (stateless && method != "ping") result.update({{"ttlMs", 0}, {"cacheScope", "private"}});
    reply(id, std::move(result), stateless);
  }

  [[nodiscard]] Json introduction(std::string_view method, const Json& wanted) const {
    Json result{{"capabilities", {{"tools", Json::object()}}}, {"instructions", instructions_}};
    if (method == "initialize") {
      result["protocolVersion"] = kHandshakeRevisions[wanted == kHandshakeRevisions[1] ? 1 : 0];
      result["serverInfo"] = identity();
    } else {
      result["supportedVersions"] = revisions();
    }
    return result;
  }

  void call(const Json& id, const Json& params, bool stateless) {
    const Json& name = field(params, "name");
    const auto tool =
        std::ranges::find_if(tools_, [&](const McpTool& known) { return name == known.name; });
    if (tool == tools_.end()) throw RpcError(kInvalidParams, "no tool " + to_text(name));
    Json arguments = field(params, "arguments");
    if (arguments.is_null()) arguments = Json::object();
    if (!arguments.is_object()) throw RpcError(kInvalidParams, "arguments must be an object");

    if (!tool->slow) {
      reply(id, call_tool(*tool, arguments), stateless);
    } else if (calls_in_hand() >= kMaxSlowCalls) {
      reply(id, text_result("too many calls at once; wait for one to end", true), stateless);
    } else {
      SlowCall& slow = slow_calls_.emplace_back(id);
      slow.thread = std::jthread([=, this, &slow](const std::stop_token& stop) {
        try {
          const StopScope scope(stop);
          Json result = call_tool(*tool, arguments);
          check_interrupt();
          // Once begun, a line is finished: half of one would spoil the next.
          const StopScope writing({}, outer_);
          reply(slow.id, std::move(result), stateless);
        } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): it gets no answer
        }
        slow.finished = true;
      });
    }
  }

  void cancel(const Json& id) {
    for (SlowCall& slow : slow_calls_) {
      if (slow.id == id) slow.thread.request_stop();
    }
  }

  size_t calls_in_hand() {
    slow_calls_.remove_if([](const SlowCall& slow) { return slow.finished.load(); });
    return slow_calls_.size();
  }

  void reply(const Json& id, Json result, bool stateless) {
    if (stateless) {
      result["resultType"] = "complete";
      result["_meta"]["io.modelcontextprotocol/serverInfo"] = identity();
    }
    send({{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}});
  }

  void send(const Json& message) { channel_.write(to_text(message) + '\n'); }

  Channel& channel_;
  const std::vector<McpTool>& tools_;
  std::string_view instructions_;
  const StopScope* outer_ = StopScope::current();
  std::list<SlowCall> slow_calls_;
};

}  // namespace

void serve_mcp(Channel& channel, const std::vector<McpTool>& tools, std::string_view instructions) {
  Session(channel, tools, instructions).serve();
}

}  // namespace tandem::search

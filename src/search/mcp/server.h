#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/json.h"
#include "search/channel.h"

namespace tandem::search {

struct McpTool {
  std::string name;
  std::string description;
  /// A JSON Schema of an object with plain fields; arguments are checked against it first.
  Json input_schema;
  /// Returns an object, or a string for plain text. What it throws is shown to the model.
  std::function<Json(const Json& arguments)> call;
  /// Runs on a thread of its own, so that other requests are answered and it can be cancelled.
  bool slow = false;
};

/// Answers Model Context Protocol requests until the channel ends. A client may open with
/// `initialize` (revision 2025-11-25) or name the revision in each request (2026-07-28).
/// Model keys are taken out of every message before it is read.
void serve_mcp(Channel& channel, const std::vector<McpTool>& tools, std::string_view instructions);

}  // namespace tandem::search

#pragma once

#include <vector>

#include "core/json.h"

namespace tandem::search {

struct ToolArgument {
  const char* name;
  const char* type;  ///< "string", "integer" or "boolean"
  const char* description;
  bool optional = false;
};

/// The JSON Schema of a tool that takes these arguments and no others.
[[nodiscard]] inline Json schema_of(const std::vector<ToolArgument>& arguments) {
  Json schema{{"type", "object"}, {"properties", Json::object()}, {"additionalProperties", false}};
  for (const auto& [name, type, description, optional] : arguments) {
    schema["properties"][name] = {{"type", type}, {"description", description}};
    if (!optional) schema["required"].push_back(name);
  }
  return schema;
}

}  // namespace tandem::search

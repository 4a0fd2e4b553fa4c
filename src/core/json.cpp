#include "core/json.h"

#include <fmt/format.h>

#include "core/error.h"

namespace tandem {
namespace {

constexpr int kMaxDepth = 200;

// nlohmann's integers stop at 64 bits. A wider count travels as its digits in a binary value,
// which JSON text never yields, so containers are written here and only leaves by the library.
void write(const Json& value, int depth, bool indented, std::string& out) {
  if (value.is_binary()) {
    out.append(value.get_binary().begin(), value.get_binary().end());
    return;
  }
  if (!value.is_structured() || value.empty()) {
    out += value.dump(-1, ' ', false, Json::error_handler_t::replace);
    return;
  }
  const auto new_line = [&](int level) {
    if (indented) out.append("\n").append(2 * size_t(level), ' ');
  };
  out += value.is_object() ? '{' : '[';
  for (auto item = value.begin(); item != value.end(); ++item) {
    if (item != value.begin()) out += ',';
    new_line(depth + 1);
    if (value.is_object()) {
      write(item.key(), depth, indented, out);
      out += indented ? ": " : ":";
    }
    write(*item, depth + 1, indented, out);
  }
  new_line(depth);
  out += value.is_object() ? '}' : ']';
}

}  // namespace

Json exact_count(Uint128 count) {
  if (count <= UINT64_MAX) return uint64_t(count);
  const std::string digits = fmt::format("{}", count);
  return Json::binary(std::vector<uint8_t>(digits.begin(), digits.end()));
}

std::string to_text(const Json& value, bool indented) {
  std::string out;
  write(value, 0, indented, out);
  return out;
}

Json parse_json(std::string_view text, std::string_view source) {
  try {
    return Json::parse(text, [&](int depth, Json::parse_event_t, const Json&) {
      if (depth > kMaxDepth) bad_input("{}: nested more than {} deep", source, kMaxDepth);
      return true;
    });
  } catch (const Json::exception& error) {
    bad_input("{}: {}", source, error.what());
  }
}

std::string with_commas(Uint128 count) {
  std::string digits = fmt::format("{}", count);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(size_t(at), 1, ',');
  return digits;
}

}  // namespace tandem

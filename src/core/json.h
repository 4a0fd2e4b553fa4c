#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace tandem {

/// Objects keep the order in which their fields were added.
using Json = nlohmann::ordered_json;

using Uint128 = unsigned __int128;

/// A count that `to_text` prints with every digit, also beyond 2^64.
[[nodiscard]] Json exact_count(Uint128 count);

/// JSON text on one line, or indented. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string to_text(const Json& value, bool indented = false);

/// Parses JSON that came from `source`; throws InputError naming it.
[[nodiscard]] Json parse_json(std::string_view text, std::string_view source);

/// A count for people: 1,226.
[[nodiscard]] std::string with_commas(Uint128 count);

}  // namespace tandem

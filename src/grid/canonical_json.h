#pragma once

#include <string>
#include <string_view>

namespace tandem::grid {

inline constexpr std::size_t kMaxJsonDepth = 512;

/// The form of a JSON text that the benchmark hashes: no white space, keys sorted, ASCII only, and
/// each number in its shortest spelling. Throws InputError with the JSON path, the line and the
/// cause.
[[nodiscard]] std::string canonical_json(std::string_view text);

/// Appends `text`, which is UTF-8, as a JSON string in that form.
void append_json_string(std::string& out, std::string_view text);

}  // namespace tandem::grid

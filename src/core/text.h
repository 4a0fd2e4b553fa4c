#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tandem {

[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
[[nodiscard]] std::string replace_all(std::string text, std::string_view from, std::string_view to);

/// At most `limit` bytes of `text`, with a note of how much was cut.
[[nodiscard]] std::string excerpt(std::string_view text, size_t limit);

/// `text` without control characters, so that a candidate's words cannot drive a terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// `word` as one word of a POSIX shell command.
[[nodiscard]] std::string shell_word(std::string_view word);

/// The whole of `text` as a number, or nothing.
template <typename Number>
[[nodiscard]] std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const auto [end, error] =
      std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), value);
  if (error != std::errc{} || end != std::to_address(text.end())) return std::nullopt;
  return value;
}

}  // namespace tandem

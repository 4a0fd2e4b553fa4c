#pragma once

#include <fmt/format.h>

#include <span>
#include <stdexcept>
#include <string>

namespace tandem {

/// The user's usage or input file is wrong (exit 2). The message names the file, place and cause.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A tool or the machine failed (exit 3). Never a verdict on a candidate.
struct ToolError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void bad_input(fmt::format_string<Args...> format, Args&&... args) {
  throw InputError(fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void tool_failed(fmt::format_string<Args...> format, Args&&... args) {
  throw ToolError(fmt::format(format, std::forward<Args>(args)...));
}

/// The end of a message about an unknown name: "did you mean 'x'? Allowed: w, x, y".
[[nodiscard]] std::string suggest(std::string_view unknown, std::span<const std::string> allowed);

}  // namespace tandem

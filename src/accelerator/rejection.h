#pragma once

#include "core/error.h"

namespace tandem {

/// The candidate is at fault. It unwinds an evaluation, which reports it as a rejection.
struct Rejected : std::runtime_error {
  /// With no gate, it is the gate that was running.
  explicit Rejected(const std::string& reason, std::string at_gate = "")
      : std::runtime_error(reason), gate(std::move(at_gate)) {}

  std::string gate;
};

/// A tool died on a candidate's files. If it does not on the control's, the candidate is rejected.
struct ToolCrash : ToolError {
  using ToolError::ToolError;
};

template <typename... Args>
[[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) {
  throw Rejected(fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void reject_at(std::string gate, fmt::format_string<Args...> format, Args&&... args) {
  throw Rejected(fmt::format(format, std::forward<Args>(args)...), std::move(gate));
}

}  // namespace tandem

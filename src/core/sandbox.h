#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/process.h"

namespace tandem {

/// What a sandboxed program sees beyond the system's and the toolchain's programs and libraries.
/// Each folder keeps its path. Nothing else is there: no network, home or inherited environment.
struct Mounts {
  std::vector<fs::path> readable;
  std::vector<fs::path> writable;
};

/// Why this system cannot run bubblewrap, or nothing if it can.
[[nodiscard]] const std::optional<std::string>& sandbox_problem();

/// Throws ToolError unless the sandbox works. `what` is the work that cannot go without it.
void require_sandbox(std::string_view what);

/// `invocation` under bubblewrap, with its folder readable and the toolchain on its PATH. Where
/// there is no sandbox it runs bare, so call require_sandbox first for code that is not the user's.
[[nodiscard]] Invocation sandboxed(Invocation invocation, const Mounts& mounts = {});

/// Throws ToolError if the disk that holds `folder` is full. Call it before blaming a candidate
/// for a tool's failure.
void require_disk_space(const fs::path& folder);

}  // namespace tandem

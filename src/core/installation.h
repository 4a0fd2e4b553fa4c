#pragma once

#include <map>
#include <string>

#include "core/files.h"

namespace tandem {

[[nodiscard]] std::string_view version();

/// The folder that holds this library's `bin`, `lib` and `share`, in a build tree or installed.
[[nodiscard]] const fs::path& install_prefix();

/// Shipped designs, the headers that candidates build against, and assets.
[[nodiscard]] fs::path share_folder();

/// The conda environment that Tandem was built with. Tools come from it, never from PATH.
[[nodiscard]] const fs::path& toolchain_prefix();

/// The path of one of the toolchain's programs. Throws ToolError if it is missing.
[[nodiscard]] fs::path tool(std::string_view name);

/// The versions of Tandem and of the tools that measurements depend on, by name.
[[nodiscard]] const std::map<std::string, std::string>& tool_versions();

/// The folder of DESIGN: a path, or the name of a shipped design. Throws InputError.
[[nodiscard]] fs::path find_design(const std::string& design);

}  // namespace tandem

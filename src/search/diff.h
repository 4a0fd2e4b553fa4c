#pragma once

#include <expected>
#include <map>
#include <optional>
#include <string>

#include "core/target.h"

namespace tandem::search {

/// The folder of a design that a candidate stands in for.
inline constexpr const char* kMachineFolder = "machine";

/// The files that differ, by path: the new bytes, or nothing for one that is gone.
using Changes = std::map<std::string, std::optional<std::string>>;

[[nodiscard]] Changes changes_between(const FileTree& before, const FileTree& after);
[[nodiscard]] FileTree with_changes(FileTree tree, const Changes& changes);

/// The unified diff from one `machine/` to another, with paths such as a/machine/rtl/pe.sv.
[[nodiscard]] std::string make_diff(const FileTree& before, const FileTree& after);

/// `machine` after a unified diff. One that names a path outside `machine/`, changes a mode or
/// makes a link is rejected at `policy`. One that is malformed or does not fit is an InputError
/// that names `source`.
[[nodiscard]] std::expected<FileTree, Rejection> apply_diff(const FileTree& machine,
                                                            std::string_view diff,
                                                            std::string_view source);

}  // namespace tandem::search

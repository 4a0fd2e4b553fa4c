#pragma once

#include <string>
#include <vector>

#include "core/files.h"
#include "core/json.h"

namespace tandem {

inline constexpr const char* kKnobsFile = "knobs.toml";

/// One setting of a machine, declared in its knobs.toml:
///
///   [AGU_TERMS]
///   about = "address terms in one instruction"
///   default = 3
///   values = [3, 4]           # or min, max and step, for whole numbers
///   try = [3, 4]              # what the built-in search tries; all the values if absent
///   relieves = ["agu-terms"]  # refusal causes that this knob bears on
struct Knob {
  std::string name;
  std::string about;
  Json value;                 ///< the default: a number, string or boolean
  std::vector<Json> allowed;  ///< in the file's order
  std::vector<Json> tried;
  std::vector<std::string> relieves;
};

/// The knobs of a `machine/` folder, in the file's order; none if it has no knobs.toml.
/// Throws InputError, naming the file as `folder`/knobs.toml.
[[nodiscard]] std::vector<Knob> read_knobs(const FileTree& machine,
                                           const fs::path& folder = "machine");

/// `machine` with one knob's default changed and no other byte. Throws InputError for an unknown
/// knob or a value that is not allowed.
[[nodiscard]] FileTree with_knob(FileTree machine, std::string_view name, const Json& value,
                                 const fs::path& folder = "machine");

/// The same for settings as users type them: "AGU_TERMS=4".
[[nodiscard]] FileTree with_settings(FileTree machine, const std::vector<std::string>& settings,
                                     const fs::path& folder = "machine");

}  // namespace tandem

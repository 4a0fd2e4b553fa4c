#pragma once

#include "core/cache.h"
#include "core/process.h"

namespace tandem {

/// A fresh tree in which sandboxed tools read `sources` and may write only to `out/`.
class Workspace {
 public:
  /// `shown_folder` is where the user has the sources; tools' messages are rewritten to say so.
  Workspace(FileTree sources, fs::path shown_folder);

  /// For sources that Tandem's own tools wrote: an error about them is a ToolCrash.
  explicit Workspace(FileTree generated);

  /// Runs one of the toolchain's programs from the tree's root and returns what it printed. Throws
  /// Rejected, at `gate`, if it reports an error or passes a limit, and ToolError if it just fails.
  std::string run_tool(const std::string& gate, std::string_view name,
                       std::vector<std::string> arguments) const;

  /// The same for a Yosys script. What it returns is only the warnings.
  std::string run_yosys(const std::string& gate, std::string_view script) const;

  /// A file that a tool should have written to `out/`. Throws ToolError if it did not.
  [[nodiscard]] std::string product(const std::string& name) const;

  /// Copies that file, with its permissions, to `folder`.
  void keep(const std::string& name, const fs::path& folder) const;

  [[nodiscard]] fs::path out() const { return scratch_.path() / "out"; }

  /// How tools name a source file.
  [[nodiscard]] static std::string source(std::string_view path) {
    return "in/" + std::string(path);
  }

  /// `text` with the names of source files turned into the user's own paths.
  [[nodiscard]] std::string for_user(std::string text) const;

 private:
  FileTree sources_;
  fs::path shown_folder_;
  bool generated_ = false;
  ScratchFolder scratch_;
};

/// Tandem's headers for encoders, references and simulators.
[[nodiscard]] fs::path sdk_folder();

/// The fixed half of an "encoder", a "reference" or a "simulator".
[[nodiscard]] fs::path runtime_library(std::string_view kind);

/// A digest of that library and the headers, for the cache key of what is built with them.
[[nodiscard]] std::string runtime_digest(std::string_view kind);

}  // namespace tandem

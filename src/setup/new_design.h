#pragma once

#include <vector>

#include "core/files.h"

namespace tandem {

/// A design folder's files, and those of them that the user has yet to fill in.
struct NewDesign {
  FileTree files;
  std::vector<std::string> to_fill_in;
  std::vector<std::string> dropped;  ///< prints and assertions: kept in the files, but never built
};

/// A copy of a shipped design or of a design folder. Throws InputError.
[[nodiscard]] NewDesign copy_of_design(const std::string& design);

/// A design around module `top` of existing Verilog: files, or folders of them. Unless the module
/// already has Tandem's ports, it is put inside a port adapter. Throws InputError.
[[nodiscard]] NewDesign design_around(const std::vector<std::string>& sources,
                                      const std::string& top);

/// Throws InputError if `folder` holds anything, so that no work is overwritten.
void write_new_design(const fs::path& folder, const NewDesign& design);

}  // namespace tandem

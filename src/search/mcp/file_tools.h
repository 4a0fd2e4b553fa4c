#pragma once

#include "search/mcp/server.h"
#include "search/run.h"

namespace tandem::search {

/// One agent's private copy of `machine/`. It is rows in the run store, not a folder, so no path or
/// link can lead out of it, and it outlives the process.
struct WorkingCopy {
  std::function<Run&()> run;  ///< opens the run when it is first needed
  std::string name;

  [[nodiscard]] FileTree files() const { return run().store().workspace(name); }
};

/// The tools that list, read and change a working copy, and read the target's frozen documents.
[[nodiscard]] std::vector<McpTool> file_tools(const WorkingCopy& copy);

}  // namespace tandem::search

#pragma once

#include <string>
#include <vector>

namespace tandem {

/// What trying one part of the installation showed.
struct Finding {
  std::string name;
  bool works = true;
  std::string detail;  ///< its version or place, or what went wrong
  std::string fix;     ///< empty if it works
  bool optional = false;
};

/// Tries each thing that Tandem needs, and looks for those that only some commands do.
[[nodiscard]] std::vector<Finding> examine_installation();

}  // namespace tandem

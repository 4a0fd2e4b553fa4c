#pragma once

#include "search/options.h"

namespace tandem::search {

/// One thing that a search needs.
struct Check {
  enum class Result { passed, rejected, bad_input, tool_failed };

  std::string name;
  Result result = Result::passed;
  std::string detail;
};

/// Tries all that a search with these options needs: tools, sandbox, cluster, agent, credentials,
/// budget, the run's folder and the control. It calls no model and makes no run.
[[nodiscard]] std::vector<Check> preflight(const TargetSpec& spec, const Target& target,
                                           const SearchOptions& options);

}  // namespace tandem::search

#pragma once

#include "targets/open_target.h"

namespace tandem {

struct EvaluateRequest {
  fs::path candidate;    ///< stands in for the design's machine/; empty for that one
  bool compare = false;  ///< also measure the design as it is on disk, for a verdict
  bool replay = false;   ///< make the further checks that `accept` makes
  bool use_cache = true;
  uint64_t seed = 1;
  fs::path waves;
};

/// `tandem evaluate`: the *evaluation* object of one machine, at all of the design's shapes.
[[nodiscard]] Json evaluate_design(const TargetChoice& choice, const EvaluateRequest& request);

}  // namespace tandem

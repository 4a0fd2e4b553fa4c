#pragma once

#include "core/target.h"

namespace tandem::search {

struct AcceptOptions {
  fs::path diff;
  fs::path out;       ///< where to keep the evidence, if anywhere
  fs::path apply_to;  ///< the design folder that takes a win or a trade, if any
};

/// Applies a diff to a clean copy of the design, and measures that and the control from nothing:
/// at every shape, with every check, no cache and a seed that no search has seen.
/// Returns the candidate's evaluation, and if it was measured its `verdict` and the `control`'s.
[[nodiscard]] Json accept_diff(const TargetSpec& spec, const Target& target,
                               const AcceptOptions& options);

}  // namespace tandem::search

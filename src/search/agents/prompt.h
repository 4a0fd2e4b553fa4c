#pragma once

#include "search/standings.h"

namespace tandem::search {

/// What sets one call's prompt apart from the others'.
struct Assignment {
  std::string task;  ///< the user's own goal; empty for the usual one
  std::string angle;
  CandidateId start = kControlId;  ///< the machine that the working copy began as
  bool continued = false;          ///< the copy holds the edits of a call that was cut short
  double allowance_usd = 0;
  double seconds = 0;
};

/// The task, the rules, the control, the best so far and what has failed.
[[nodiscard]] std::string write_prompt(const RunStore& store, const Standings& standings,
                                       const Assignment& assignment);

}  // namespace tandem::search

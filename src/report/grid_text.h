// Grid results for people.
#pragma once

#include <string>

#include "grid/score.h"
#include "learn/accuracy.h"
#include "learn/submission.h"

namespace tandem {

/// The totals, then the regions and loops that the energy goes to.
[[nodiscard]] std::string score_text(const grid::Score& score);

[[nodiscard]] std::string accuracy_text(const learn::Accuracy& accuracy);
[[nodiscard]] std::string submission_text(const learn::Submission& submission);

}  // namespace tandem

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/target.h"

namespace tandem {

/// The objective is a pair, primary and secondary costs, and is never collapsed to one number.
enum class Verdict {
  win,         ///< no primary cost higher, one lower, and no secondary cost higher
  trade,       ///< the primary total falls, but some cost rose
  regression,  ///< anything else, a tie included
};

[[nodiscard]] std::string_view to_string(Verdict verdict);

/// A measurement's costs without their names.
struct Score {
  std::vector<uint64_t> primary;
  std::vector<uint64_t> secondary;
  Uint128 total = 0;  ///< of the primary costs, by their weights

  bool operator==(const Score&) const = default;
};

/// Nothing for a rejected candidate.
[[nodiscard]] std::optional<Score> score_of(const Evaluation& evaluation);

[[nodiscard]] Verdict classify(const Score& candidate, const Score& control);

/// The candidate's report with, if both were measured, its `verdict` beside the control.
/// Throws ToolError if the two do not name the same costs.
[[nodiscard]] Json report_beside(const Evaluation& candidate, const Evaluation& control);

/// The order of "best": the lower total, and at equal totals the lower secondary costs.
[[nodiscard]] bool is_better(const Score& one, const Score& other);

/// Whether no cost of `one` is higher than `other`'s, and one is lower.
[[nodiscard]] bool dominates(const Score& one, const Score& other);

/// The indices of the scores that no other dominates, best first.
[[nodiscard]] std::vector<size_t> pareto_front(std::span<const Score* const> scores);

}  // namespace tandem

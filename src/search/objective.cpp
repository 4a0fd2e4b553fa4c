#include "search/objective.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"

namespace tandem {
namespace {

bool none_higher(const std::vector<uint64_t>& costs, const std::vector<uint64_t>& bounds) {
  return std::ranges::equal(costs, bounds, std::less_equal{});
}

bool same_names(const std::vector<Cost>& one, const std::vector<Cost>& other) {
  return std::ranges::equal(one, other, {}, &Cost::name, &Cost::name);
}

}  // namespace

std::string_view to_string(Verdict verdict) {
  if (verdict == Verdict::win) return "win";
  return verdict == Verdict::trade ? "trade" : "regression";
}

std::optional<Score> score_of(const Evaluation& evaluation) {
  if (evaluation.rejection) return std::nullopt;
  Score score;
  for (const Cost& cost : evaluation.primary) {
    score.primary.push_back(cost.value);
    score.total += Uint128{cost.value} * cost.weight;
  }
  for (const Cost& cost : evaluation.secondary) score.secondary.push_back(cost.value);
  return score;
}

Verdict classify(const Score& candidate, const Score& control) {
  if (candidate.total >= control.total) return Verdict::regression;
  return dominates(candidate, control) ? Verdict::win : Verdict::trade;
}

Json report_beside(const Evaluation& candidate, const Evaluation& control) {
  Json report = candidate.report;
  if (candidate.rejection || control.rejection) return report;
  if (!same_names(candidate.primary, control.primary) ||
      !same_names(candidate.secondary, control.secondary)) {
    tool_failed("the candidate and its control were not measured on the same costs");
  }
  report["verdict"] = to_string(classify(*score_of(candidate), *score_of(control)));
  return report;
}

bool is_better(const Score& one, const Score& other) {
  return std::tie(one.total, one.secondary, one.primary) <
         std::tie(other.total, other.secondary, other.primary);
}

bool dominates(const Score& one, const Score& other) {
  return none_higher(one.secondary, other.secondary) && none_higher(one.primary, other.primary) &&
         one != other;
}

// In the order of is_better a score can be dominated only by an earlier one, and then also by one
// that is already on the front.
std::vector<size_t> pareto_front(std::span<const Score* const> scores) {
  std::vector<size_t> order(scores.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, is_better, [&](size_t i) -> const Score& { return *scores[i]; });
  std::vector<size_t> front;
  std::vector<const Score*> distinct;
  for (const size_t index : order) {
    const Score& score = *scores[index];
    if (distinct.empty() || *distinct.back() != score) {
      const auto beats = [&](const Score* kept) { return dominates(*kept, score); };
      if (std::any_of(distinct.rbegin(), distinct.rend(), beats)) continue;
      distinct.push_back(&score);
    }
    front.push_back(index);
  }
  return front;
}

}  // namespace tandem

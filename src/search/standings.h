#pragma once

#include <optional>
#include <string>
#include <vector>

#include "search/run_store.h"

namespace tandem::search {

/// Where a run stands: its candidates in brief, the best of them and the front.
struct Standings {
  RunInfo info;
  std::vector<std::string> primary_names;  ///< empty until the control is measured
  Candidate control;
  std::vector<Candidate> candidates;  ///< by id, without the control

  /// The lowest total within the limits, unless the control is at least as good.
  std::optional<CandidateId> best;
  /// The candidates that neither another nor the control dominates, best first.
  std::vector<CandidateId> front;
  bool control_on_front = false;

  /// The control or a candidate.
  [[nodiscard]] const Candidate& at(CandidateId id) const;

  /// The names of the limits that a candidate is over.
  [[nodiscard]] std::vector<std::string> over_limits(const Candidate& candidate) const;

  /// As `best`, among the candidates that `eligible` admits.
  [[nodiscard]] std::optional<CandidateId> best_of(
      const std::function<bool(const Candidate&)>& eligible) const;

  /// How many candidates have each outcome.
  [[nodiscard]] std::map<std::string, size_t> tally() const;

  /// A candidate's id, author, summary, outcome and named costs.
  [[nodiscard]] Json brief(const Candidate& candidate) const;

  /// A candidate's whole evaluation, with its id, author and summary.
  [[nodiscard]] Json report(const RunStore& store, const Candidate& candidate) const;
};

[[nodiscard]] Standings read_standings(const RunStore& store);

/// Writes `folder`/best.diff, which is empty if there is no best.
void write_best_diff(const RunStore& store, std::optional<CandidateId> best,
                     const fs::path& folder);

/// "-12.5%": how a cost compares with the control's.
[[nodiscard]] std::string percent_change(Uint128 cost, Uint128 control);

/// Limits as users type them, "dsp=16". Throws InputError unless each names one of `costs`.
[[nodiscard]] CostLimits parse_limits(const std::vector<std::string>& typed,
                                      const std::vector<std::string>& costs);

}  // namespace tandem::search

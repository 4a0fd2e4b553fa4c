#pragma once

#include "search/agents/agent.h"
#include "search/run_store.h"

namespace tandem::search {

/// One call of an agent, without its prompt and transcript.
struct Call {
  int64_t id = 0;  ///< also that of its entry in the run's ledger
  int64_t worker = 0;
  int64_t iteration = 0;
  std::string agent;
  std::string model;
  std::string outcome;  ///< "running", or one of those in agent.h
  std::string note;
  std::optional<CandidateId> candidate;  ///< the machine that it left
  double usd = 0;                        ///< its cost, or while it runs its reservation
  double started = 0;

  [[nodiscard]] bool used_iteration() const { return outcome == kDone || outcome == kFailed; }
};

/// A run's calls, oldest first.
[[nodiscard]] std::vector<Call> read_calls(const RunStore& store);

void begin_call(RunStore& store, const Turn& turn);
/// Keeps what a running call has said, in case the search is killed.
void save_transcript(RunStore& store, int64_t id, std::string_view transcript);
void end_call(RunStore& store, int64_t id, const TurnResult& result,
              std::optional<CandidateId> candidate);

/// Marks the calls that a killed search left running. They stay charged at their reservations.
void close_abandoned_calls(RunStore& store);

}  // namespace tandem::search

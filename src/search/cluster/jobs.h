#pragma once

#include "search/agents/agent.h"
#include "search/run.h"

namespace tandem::search {

/// A job is work for another machine that shares no file with this one: it holds the whole design.
/// It also holds this machine's tool versions, and a machine with others refuses it. Jobs and their
/// answers travel as CBOR, which keeps every byte of a file.

[[nodiscard]] std::string evaluation_job(const TargetSpec& spec, uint64_t seed,
                                         const FileTree& machine);
[[nodiscard]] Evaluation read_evaluation_answer(std::string_view answer);

/// Asks whether the agent could be started there. Its answer is empty.
[[nodiscard]] std::string agent_check_job(const Agent& agent);

/// One call of an agent, with its working copy and the run's leading and latest candidates.
[[nodiscard]] std::string turn_job(const RunStore& store, const Turn& turn);
/// Takes the call's candidates and working copy into the store.
[[nodiscard]] TurnResult read_turn_answer(std::string_view answer, RunStore& store,
                                          const Turn& turn);

/// Does a job and returns its answer. An InputError means that this machine refuses it and has
/// done nothing, so it may safely go elsewhere.
[[nodiscard]] std::string do_job(std::string_view job, const OpenTarget& open);

}  // namespace tandem::search

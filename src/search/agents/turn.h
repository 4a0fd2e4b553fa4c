#pragma once

#include "search/agents/agent.h"
#include "search/run.h"

namespace tandem::search {

/// What the agent's program says its version is. Throws ToolError if it is missing or cannot run.
[[nodiscard]] std::string agent_version(const Agent& agent);

/// Throws InputError if this process's environment has no key for the agent's model.
void check_credentials(const Agent& agent);

/// Throws unless the agent can be started here: its program, its key and the sandbox.
void check_agent(const Agent& agent);

/// Runs an agent on this machine until it ends, spends its allowance or runs out of time. Its edits
/// are in the worker's working copy; an evaluation that it did not wait for stays pending.
///
/// The tools are served from this process, over a socket. The agent holds the keys and has the
/// network, but it cannot write to the judge, and every process that it starts ends with it.
/// An interruption is returned as an outcome, so that the transcript is not lost.
[[nodiscard]] TurnResult take_turn(Run& run, const Turn& turn);

}  // namespace tandem::search

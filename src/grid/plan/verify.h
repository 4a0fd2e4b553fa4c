// A second opinion on a cost, for those who want to confirm a record.
#pragma once

#include "grid/document.h"
#include "grid/plan/plan.h"
#include "grid/score.h"

namespace tandem::grid::plan {

struct Replay {
  Cost cost;
  Int phases = 0;            ///< replayed on the wire checker
  Uint128 instructions = 0;  ///< that it was given
};

/// Gives one run of every tape phase, and one round of every exchange, to the wire checker, which
/// shares no code with the scheduler. What repeats them differs only in its cells, and those, like
/// the cells of compute phases, are added up operand by operand without the scorer's access maps.
/// The plan must be legal. Throws IllegalSchedule if a phase breaks a rule of the machine.
[[nodiscard]] Replay replay(const Plan& plan);

/// A program has one access in flight at a time, so its distinct phases are a read and a write of
/// each tile, and a word through each port.
[[nodiscard]] Replay replay(const Program& program);

struct Verification {
  Score score;
  Replay replay;
  std::optional<std::string> objection;  ///< why the score is not confirmed
};

/// Scores a plan or a program, replays it and compares. Throws InputError if it is not valid.
[[nodiscard]] Verification verify(const Document& document);

/// The score object, with `confirmed`, what was replayed, and any `reason`.
[[nodiscard]] Json to_json(const Verification& verification);

}  // namespace tandem::grid::plan

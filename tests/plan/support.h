// Random programs, and plain ways to check what the optimiser makes of them.
#pragma once

#include <cstdint>
#include <vector>

#include "grid/plan/plan.h"
#include "grid/wire_checker.h"

namespace tandem::grid::plan::test {

/// A valid program of a few thousand instructions. It mixes independent loops, private and carried
/// scalars, streams, recurrences, strides of either sign, dead writes and tapes inside loops.
[[nodiscard]] Program random_program(std::uint64_t seed);

[[nodiscard]] std::vector<Word> random_input(std::uint64_t seed, std::uint64_t words);

/// The output of a program, run one instruction at a time.
[[nodiscard]] std::vector<Word> walk(const Program& program, const std::vector<Word>& input);

/// The wire checker's verdict on a plan's whole trace.
[[nodiscard]] WireReport check_wires(const Plan& plan, const std::vector<Word>& input);

/// Expects the score, the wires, the replay, the lowered program and the file all to agree with
/// each other and with the source.
void expect_faithful(const Plan& plan, const Program& source);

}  // namespace tandem::grid::plan::test

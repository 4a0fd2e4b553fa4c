// The proof that a program writes every word before it reads it.
#pragma once

#include <cstdint>

#include "grid/program.h"

namespace tandem::grid {

/// A few seconds' work. The largest published program needs under a hundredth of it.
inline constexpr std::uint64_t kMaxProofSteps = std::uint64_t{1} << 30;

/// Returns how many distinct words the program writes. Throws InputError naming the first unwritten
/// read in run order, with its iteration and word; or, past `max_steps`, saying that the program is
/// too complex.
///
/// A read is settled for all its remaining trips at once when every word it will touch is written
/// already. Only the others are followed trip by trip, with the writes to their regions.
std::int64_t prove_initialised(const Program& program, std::uint64_t max_steps = kMaxProofSteps);

}  // namespace tandem::grid

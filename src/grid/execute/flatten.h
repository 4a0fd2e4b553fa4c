#pragma once

#include "grid/program.h"

namespace tandem::grid {

/// The same computation with fewer cases, for the executor's analysis:
///  - Memory is the program's words, then the input tape, then the output tape. A tape position is
///  affine
///    in the loops' trips, so `recv` and `send` become ordinary copies.
///  - Every loop has two trips or more, and an instruction in it.
///  - Every term moves its operand, and an operand's terms go from the outermost loop inward.
/// The result has no regions or names. Its linked fields are set, and `words` includes the tapes.
[[nodiscard]] Program flatten(const Program& program);

}  // namespace tandem::grid

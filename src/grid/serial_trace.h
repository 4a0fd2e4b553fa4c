#pragma once

#include "grid/program.h"
#include "grid/trace.h"

namespace tandem::grid {

/// Streams a program's schedule from line `first` on; a `recv` or `send` is two lines. The lines
/// before it are priced, not walked, and memory does not grow.
void trace_program(const Program& program, Uint128 first, const TraceSink& sink);

}  // namespace tandem::grid

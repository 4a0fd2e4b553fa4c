#pragma once

#include <optional>
#include <string>

#include "grid/program.h"

namespace tandem::grid {

/// Why the benchmark's own scorer would refuse a valid program, or nothing if it would not. It
/// lacks five opcodes, and gives up on initialisation after visiting 2 * words + 100,000 nodes.
[[nodiscard]] std::optional<std::string> benchmark_scorer_objection(const Program& program);

}  // namespace tandem::grid

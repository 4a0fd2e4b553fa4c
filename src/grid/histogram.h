// How often a program touches each word, exactly, in time that does not depend on how long it runs.
#pragma once

#include <cstdint>
#include <vector>

#include "grid/program.h"

namespace tandem::grid {

enum class AccessKind : std::uint8_t { reads, writes, both };

/// The count for each address 0..words, at 8 bytes a word. A `recv` writes its word and a `send`
/// reads it. To go by runs of addresses, with no table, use footprint_of() and for_each_run().
[[nodiscard]] std::vector<std::uint64_t> count_accesses(const Program& program,
                                                        AccessKind kind = AccessKind::both);

}  // namespace tandem::grid

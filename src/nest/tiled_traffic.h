// The words that one pass over a tensor moves when it is cut into pieces along its rows in memory.
// Pieces that share a port word each pay for it.
#pragma once

#include <cstdint>

#include "nest/mapspace.h"

namespace tandem {

[[nodiscard]] constexpr int64_t ceil_div(int64_t dividend, int64_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

/// A, in pieces of `blocks` blocks of `side` channels. A piece may run on from one tap to the next.
[[nodiscard]] uint64_t a_pass_words(const Workload& workload, PortBytes ports, int64_t side,
                                    int64_t blocks);

/// B and its per-channel tables, in pieces of `channels` output channels.
[[nodiscard]] uint64_t b_pass_words(const Workload& workload, PortBytes ports, int64_t channels);

/// C, likewise.
[[nodiscard]] uint64_t c_pass_words(const Workload& workload, PortBytes ports, int64_t channels);

}  // namespace tandem

// The cycle of every copy in one round of an exchange.
//
// Whichever processor is free first issues its next access, at the first cycle from which every
// link on the way and the owner's scratch are free just when the access needs them, and reserves
// them. So contention shows as waiting at the issuer: no word waits in the network, no buffer can
// overflow, and only the plan's own `after`s can deadlock.
#pragma once

#include <expected>
#include <functional>

#include "grid/plan/plan.h"

namespace tandem::grid::plan {

/// The most links that the words of one round may cross between them.
inline constexpr Int kMaxRoundLinks = Int{1} << 28;

struct ScheduledCopy {
  size_t transfer = 0;
  Int position = 0;  ///< within the round's share
  Int read_at = 0;   ///< the cycles at which its two accesses are issued
  Int write_at = 0;
};

/// A copy that can never start.
struct Deadlock {
  size_t transfer = 0;
};

/// The length of a round in cycles. `observe` sees a copy after all those that it waits for.
[[nodiscard]] std::expected<Int, Deadlock> schedule_round(
    const Exchange& exchange, const std::function<void(const ScheduledCopy&)>& observe = {});

}  // namespace tandem::grid::plan

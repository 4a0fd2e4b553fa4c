// How long a plan's exchanges take. One round of each distinct pattern is scheduled, and those do
// not depend on each other or on the cells, so any thread can take any of them.
#pragma once

#include "grid/plan/schedule.h"

namespace tandem::grid::plan {

class ExchangeTimes {
 public:
  /// Throws TooLarge if a round is too complex to schedule.
  explicit ExchangeTimes(const Plan& plan);

  [[nodiscard]] size_t patterns() const { return rounds_.size(); }
  void schedule(size_t pattern);

  /// The cycles of the exchanges in each top-level phase, once every pattern is scheduled. Throws
  /// InputError for a deadlock.
  [[nodiscard]] std::vector<Uint128> by_phase() const;

 private:
  struct Round {
    const Exchange* exchange = nullptr;  // the first with its pattern
    Position position;
    std::expected<Int, Deadlock> cycles;
  };

  struct Repeats {
    size_t phase = 0;
    size_t pattern = 0;
    Uint128 rounds = 0;
  };

  [[noreturn]] void refuse_deadlock(const Round& round) const;

  const Plan& plan_;
  std::vector<Round> rounds_;
  std::vector<Repeats> repeats_;
};

}  // namespace tandem::grid::plan

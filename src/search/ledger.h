#pragma once

#include <condition_variable>
#include <optional>

#include "search/run_store.h"

namespace tandem::search {

struct BudgetOptions {
  double run_usd = 0;               ///< the cap of the run, over all its resumptions
  double call_usd = 0;              ///< what one call reserves
  std::optional<double> total_usd;  ///< the cap of all this user's runs together
};

/// What a ledger has been charged. A call that never settled counts at its reservation.
[[nodiscard]] double spent_usd(const Database& ledger);

/// What the next call may reserve, given a run's ledger (null for a new run) and the shared one.
///
/// That is one call's money, or what the dearest call so far cost if that is more. The last call
/// may make do with what is left, if that is half of it and no call so far has needed more.
[[nodiscard]] std::optional<double> next_reservation_usd(const Database* own,
                                                         const Database& shared,
                                                         const BudgetOptions& options);

/// The folder of the ledger that all of this user's runs share: tandem in $XDG_STATE_HOME.
[[nodiscard]] fs::path shared_ledger_folder();
[[nodiscard]] Database open_shared_ledger();

/// Spending under a run's cap and a total cap. Money is set aside on disk before a call starts, so
/// whatever ends the process, no call is free and no two workers or runs spend the same dollar.
class Budget {
 public:
  struct Reservation {
    int64_t id;  ///< in the run's ledger
    int64_t shared_id;
    double usd;
  };

  Budget(RunStore& store, const BudgetOptions& options);

  /// Sets aside the next call's money. If it does not fit, waits for this process's other calls to
  /// settle; nothing if it never can.
  [[nodiscard]] std::optional<Reservation> reserve();

  /// Replaces a reservation with what the call cost.
  void settle(const Reservation& reservation, double usd);

 private:
  [[nodiscard]] std::optional<Reservation> try_reserve();

  Database& own_;
  Database shared_;
  std::string run_;
  BudgetOptions options_;
  std::mutex mutex_;
  std::condition_variable settled_;
  size_t unsettled_ = 0;
};

}  // namespace tandem::search

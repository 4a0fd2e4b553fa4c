#include "search/ledger.h"

#include <cmath>

#include "core/error.h"
#include "search/environment.h"
#include "search/schema.h"
#include "search/workers.h"

namespace tandem::search {
namespace {

constexpr double kUnitsPerDollar = 1e6;
/// Keeps the sums in range, whatever an agent claims.
constexpr double kMostUsd = 1e9;

int64_t units(double usd) { return std::llround(std::min(usd, kMostUsd) * kUnitsPerDollar); }

int64_t charged(const Database& ledger) {
  return ledger.run("SELECT sum(coalesce(cost, reserved)) FROM spend").value_or(0);
}

}  // namespace

double spent_usd(const Database& ledger) { return double(charged(ledger)) / kUnitsPerDollar; }

std::optional<double> next_reservation_usd(const Database* own, const Database& shared,
                                           const BudgetOptions& options) {
  int64_t left = units(options.run_usd);
  int64_t dearest = 0;
  if (own != nullptr) {
    left -= charged(*own);
    dearest = own->run("SELECT max(coalesce(cost, reserved)) FROM spend").value_or(0);
  }
  if (options.total_usd) left = std::min(left, units(*options.total_usd) - charged(shared));
  // Rounding down lets N calls of a budget's Nth part fit.
  const int64_t usual = std::max(int64_t{1}, int64_t(options.call_usd * kUnitsPerDollar + 1e-3));
  const int64_t overshot =
      own != nullptr ? own->run("SELECT max(cost) FROM spend WHERE cost > reserved").value_or(0)
                     : 0;
  const int64_t wanted = std::max(usual, overshot);
  if (left < wanted && (2 * left < usual || left < dearest)) return std::nullopt;
  return double(std::min(left, wanted)) / kUnitsPerDollar;
}

fs::path shared_ledger_folder() {
  Environment environment = user_environment();
  if (!environment.contains("XDG_STATE_HOME") && !environment.contains("HOME")) {
    tool_failed("there is no folder for the spend ledger: set HOME or XDG_STATE_HOME");
  }
  environment.try_emplace("XDG_STATE_HOME", environment["HOME"] + "/.local/state");
  return fs::path(environment["XDG_STATE_HOME"]) / "tandem";
}

Database open_shared_ledger() {
  return {
      shared_ledger_folder() / "spend.db",
      {.what = "spend ledger", .application_id = 0x54616e53, .version = 1, .schema = kSpendSchema}};
}

Budget::Budget(RunStore& store, const BudgetOptions& options)
    : own_(store.database()),
      shared_(open_shared_ledger()),
      run_(fs::absolute(store.folder())),
      options_(options) {}

std::optional<Budget::Reservation> Budget::try_reserve() {
  std::optional<Reservation> made;
  const auto within_both_caps = [&] {
    const auto usd = next_reservation_usd(&own_, shared_, options_);
    if (!usd) return;
    const auto enter = [&](const Database& ledger) {
      return *ledger.run("INSERT INTO spend (run, reserved) VALUES (?, ?) RETURNING id", run_,
                         units(*usd));
    };
    made = {.id = enter(own_), .shared_id = enter(shared_), .usd = *usd};
  };
  own_.transaction([&] { shared_.transaction(within_both_caps, true); }, true);
  return made;
}

std::optional<Budget::Reservation> Budget::reserve() {
  std::unique_lock lock(mutex_);
  for (;;) {
    if (const auto made = try_reserve()) {
      ++unsettled_;
      return made;
    }
    if (unsettled_ == 0) return std::nullopt;
    wait_until(settled_, lock, [&, before = unsettled_] { return unsettled_ != before; });
  }
}

void Budget::settle(const Reservation& reservation, double usd) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [ledger, id] :
       {std::pair{&own_, reservation.id}, std::pair{&shared_, reservation.shared_id}}) {
    ledger->transaction(
        [&] { ledger->run("UPDATE spend SET cost = ? WHERE id = ?", units(usd), id); }, true);
  }
  --unsettled_;
  settled_.notify_all();
}

}  // namespace tandem::search

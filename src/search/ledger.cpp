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

fs::path shared_ledger_folder() {
  Environment environment = user_environment();
  if (!environment.contains("XDG_STATE_HOME") && !environment.contains("HOME")) {
    tool_failed("there is no folder for the spend ledger: set HOME or XDG_STATE_HOME");
  }
  environment.try_emplace("XDG_STATE_HOME", environment["HOME"] + "/.local/state");
  return fs::path(environment["XDG_STATE_HOME"]) / "tandem";
}

Database open_shared_ledger() {
  return {shared_ledger_folder() / "spend.db",
          {.what = "spend ledger",
           .application_id = 0x54616e53,
           .version = 1,
           .schema = kSpendSchema}};
}

Budget::Budget(RunStore& store, const BudgetOptions& options)
    : own_(store.database()),
      shared_(open_shared_ledger()),
      run_(fs::absolute(store.folder())),
      options_(options) {}

std::optional<Budget::Reservation> Budget::try_reserve() {
  // Rounding down lets N calls of a budget's Nth part fit.
  const int64_t amount =
      std::max({int64_t(options_.call_usd * kUnitsPerDollar + 1e-3), int64_t{1},
                own_.run("SELECT max(cost) FROM spend WHERE cost > reserved").value_or(0)});
  const auto enter = [&](const Database& ledger) {
    return *ledger.run("INSERT INTO spend (run, reserved) VALUES (?, ?) RETURNING id", run_, amount);
  };
  std::optional<Reservation> made;
  const auto within_both_caps = [&] {
    if (charged(own_) + amount > units(options_.run_usd) ||
        (options_.total_usd && charged(shared_) + amount > units(*options_.total_usd))) {
      return;
    }
    made = {.id = enter(own_), .shared_id = enter(shared_), .usd = double(amount) / kUnitsPerDollar};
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

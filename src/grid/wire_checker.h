// A plain judge of traces. It knows the machine's rules and nothing of programs, plans or their
// pricing, so agreement with a scorer is evidence.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <vector>

#include "grid/trace.h"

namespace tandem::grid {

/// A schedule broke a rule. The message names the rule, the tile and the cycle.
struct IllegalSchedule : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct WireCheckOptions {
  /// The whole input tape. With it, the output is computed and the tapes' lengths are checked.
  std::optional<std::vector<Word>> input;

  /// For a part of a run: cells may have been written before it, so any may be read.
  bool cells_start_written = false;

  /// A trace's cycles are static, so they declare an order for any two accesses. With this set only
  /// barriers do: between two, no cell may be written by one processor and touched by another.
  bool only_barriers_order = false;
};

struct WireReport {
  Cost cost;  // the time is the cycle at which the last access finishes
  Uint128 instructions = 0;
  std::vector<Word> output;  // if there was an input
};

/// Takes the lines of any schedule, however parallel; only each tile's own need be in order.
/// Every method throws IllegalSchedule.
///
/// Waiting is judged strictly. A word holds its link, and the one place at the link's end, until it
/// moves on. A request may move from there into its owner's one pending place; a write's address
/// must, to let its data in; and a reply that does not leave at once waits there too.
class WireChecker {
 public:
  explicit WireChecker(WireCheckOptions options = {});
  WireChecker(const WireChecker&) = delete;
  WireChecker& operator=(const WireChecker&) = delete;
  ~WireChecker();

  void add(const TraceLine& line);

  /// Judges the lines so far and frees them. No later access may start until all of theirs have
  /// finished.
  void barrier();

  [[nodiscard]] WireReport finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tandem::grid

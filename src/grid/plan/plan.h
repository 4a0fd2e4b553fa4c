// A plan: a parallel run of the grid, as a loop nest of phases with a free barrier after each.
// docs/grid-plans.md defines the file and its timing.
//
// Every tile has its own copy of one space of words, and a `place` phase says which cell holds
// which of them. Giving cells affine addresses instead was turned down: a tile's share of an array
// is rarely contiguous, and cells are best handed out word by word, in order of use.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/error.h"
#include "grid/machine.h"
#include "grid/plan/code.h"

namespace tandem::grid::plan {

inline constexpr std::string_view kPlanFormat = "tandem-grid-plan";
inline constexpr int kPlanVersion = 1;
inline constexpr Int kMaxPlanWords = Int{1} << 30;
inline constexpr size_t kMaxPlanNesting = 32;

/// A plan that may be legal, but is beyond a stated limit.
struct TooLarge : InputError {
  using InputError::InputError;
};

/// Gives words their cells, by rank in cells_by_distance(). Those words are then unwritten, and the
/// words that had those cells have none.
struct Binding {
  Tile tile;
  Runs words;
  Runs cells;
};

struct Place {
  std::vector<Binding> bindings;
};

/// A tile receives into, or sends from, `words`: tape words `tape_word`, `tape_word + 250`, ...
struct TapeRun {
  Tile tile;
  Int tape_word = 0;
  Runs words;
};

/// Within a column, tiles take turns at the port in list order.
struct Tape {
  Op op = Op::recv;
  std::vector<TapeRun> runs;
};

/// A tile runs a kernel on its own words. `trips[d]` restricts the kernel's loop at depth d.
struct Task {
  Tile tile;
  size_t kernel = 0;
  std::vector<Run> trips;
};

struct Compute {
  std::vector<Task> tasks;
};

/// Words of one tile, which the plan's own loops move by `strides`.
struct Side {
  Tile tile;
  Runs words;
  std::vector<Int> strides;
};

/// One `copy` for each word of `from`, to the word at the same position of `to`.
struct Transfer {
  Side from;
  Side to;
  bool pushed = false;          ///< issued by `from`'s tile, and otherwise by `to`'s
  std::optional<size_t> after;  ///< the transfer that writes `from`; each copy waits for its word

  [[nodiscard]] Tile issuer() const { return pushed ? from.tile : to.tile; }
  [[nodiscard]] int links() const { return links_between(from.tile, to.tile); }
};

/// Each round moves the next equal share of every transfer, so one round's schedule serves for all.
struct Exchange {
  std::vector<Transfer> transfers;
  Int rounds = 1;
};

struct Phase;

/// Holds compute phases, exchanges and other loops.
struct Repeat {
  Int count = 1;
  std::vector<Phase> body;
};

struct Phase {
  std::variant<Place, Tape, Compute, Exchange, Repeat> kind;

  template <typename Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&kind);
  }
};

struct Plan {
  Int words = 1;
  std::vector<Code> kernels;  ///< no `recv` or `send`
  std::vector<Phase> body;
  std::string metadata = "{}";  ///< a JSON object, as text
};

/// Where a phase is: its index at each level, and the counts of the loops around it.
struct Position {
  std::vector<size_t> path;
  std::vector<Int> counts;

  [[nodiscard]] Int runs() const;
  /// As in `body[3].body[0]`.
  [[nodiscard]] std::string name() const;
};

/// Calls `visit(phase, position)` once for each phase that is not a loop, in text order.
template <typename Visit>
void for_each_phase(const Phase& phase, Position& position, Visit&& visit) {
  const auto* repeat = phase.as<Repeat>();
  if (repeat == nullptr) return visit(phase, position);
  position.counts.push_back(repeat->count);
  for (position.path.push_back(0); position.path.back() < repeat->body.size();
       ++position.path.back()) {
    for_each_phase(repeat->body[position.path.back()], position, visit);
  }
  position.path.pop_back();
  position.counts.pop_back();
}

template <typename Visit>
void for_each_phase(const Plan& plan, Visit&& visit) {
  for (size_t index = 0; index < plan.body.size(); ++index) {
    Position position{.path = {index}};
    for_each_phase(plan.body[index], position, visit);
  }
}

/// What one run of a task amounts to.
[[nodiscard]] Work work_of(const Plan& plan, const Task& task);

/// The number of words that a plan receives or sends.
[[nodiscard]] Int tape_words(const Plan& plan, Op op);

/// As in `tile (125,0)`.
[[nodiscard]] std::string name_of_tile(Tile tile);

}  // namespace tandem::grid::plan

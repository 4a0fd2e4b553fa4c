// Turns a serialized program into plans, from its dependences alone. The passes, in order:
//  1. The tapes become arrays, so that no loop is held in order just because it uses them.
//  2. The top level is cut into pieces: each heavy loop alone, and the rest in stretches that fit a
//     tile. A loop that fits in no way is turned inside out or halved until it does, and one that
//     gains little is freed from the statements or the counters that hold it in order.
//  3. Each piece's ways are worked out (way.h). This is the slow part, and is done once.
//  4. For a price of time, the cheapest way of each piece is added to an assembly in turn.
//  5. Cells are assigned.
#pragma once

#include <optional>

#include "grid/optimize/way.h"

namespace tandem::grid::plan {

struct ParallelLimits {
  /// A loop with fewer accesses stays on one tile.
  Int least_accesses = 2000;
  /// The most words looked at in the search for splits.
  Int effort = 600'000'000;
  /// A program with more words, its tapes included, is not parallelised.
  Int words = Int{1} << 24;
};

/// What to choose by.
struct Preference {
  double fj_per_cycle = 0;
  /// Overrides the choice for the heaviest piece, to reach trade-offs that no price would pick.
  std::optional<size_t> heaviest_choice;
};

/// A plan that has no cells yet.
struct Draft {
  Plan plan;
  std::vector<size_t> choices;  ///< equal choices give equal plans
  std::vector<Estimate> heaviest_estimates;
  size_t heaviest_choice = 0;
  Int delivered = 0;  ///< as Assembly::delivered()
};

class Parallelizer {
 public:
  /// `code` must read no unwritten word. Gives nothing if it cannot be cut into pieces that fit.
  [[nodiscard]] static std::optional<Parallelizer> of(Code code, Int words,
                                                      const ParallelLimits& limits);

  /// Gives nothing if the grid has no room.
  [[nodiscard]] std::optional<Draft> draft(const Preference& preference) const;

 private:
  struct Stage {
    Piece piece;
    std::vector<std::unique_ptr<Way>> ways;
    std::vector<Int> dying;  // its words that are dead after it
  };
  class Cutter;

  void find_deaths();

  TapeArrays tapes_;
  Int words_ = 0;
  std::vector<std::unique_ptr<Stage>> stages_;
  const Stage* heaviest_ = nullptr;
};

}  // namespace tandem::grid::plan

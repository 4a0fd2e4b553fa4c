// The uses of words by a plan's phases, for the scorer and for the pass that assigns cells.
#pragma once

#include <functional>
#include <map>

#include "grid/plan/access_map.h"
#include "grid/plan/plan.h"

namespace tandem::grid::plan {

/// The most words and operand points that one pass over a plan looks at.
inline constexpr Int kMaxPlanWork = Int{1} << 31;

class Usage {
 public:
  /// Some uses of one tile's words.
  struct Batch {
    const Position& position;
    const Phase& phase;
    Tile tile;
    std::span<const Use> uses;
  };
  using Visitor = std::function<void(const Batch&)>;

  /// The plan must have passed check_shape().
  explicit Usage(const Plan& plan);

  /// Reports the uses of one top-level phase. A trip that would only repeat an earlier one is left
  /// out and added to that one's counts, so each word's first use still comes first.
  /// Throws TooLarge beyond the work limits.
  void visit(size_t phase, const Visitor& visitor);

 private:
  void visit_phase(const Phase& phase);
  void visit_repeat(const Repeat& repeat);
  void visit_exchange(const Phase& phase, const Exchange& exchange);
  void visit_task(const Phase& phase, const Task& task);
  void visit_side(const Phase& phase, const Side& side, bool writes);
  void spend(Int work);

  const Plan& plan_;
  std::vector<AccessMap> kernels_;
  const Visitor* visitor_ = nullptr;
  Position position_;
  std::vector<Int> trips_;
  std::uint64_t later_trips_ = 0;  // a bit for each loop that is past its first trip
  /// The transfers that loops move, which are all that later trips need.
  std::map<const Exchange*, std::vector<std::reference_wrapper<const Transfer>>> moving_;
  std::vector<Use> uses_;
  Int work_ = 0;
};

}  // namespace tandem::grid::plan

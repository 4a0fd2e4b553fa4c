// The gates that run fixed suites of programs. Each throws Rejected at the first wrong run.
#pragma once

#include "accelerator/prover.h"

namespace tandem {

/// Builds the design's reference, if it has one. An error in it is an InputError.
[[nodiscard]] std::optional<CacheEntry> build_reference(const Cache& cache, const Design& design);

/// `bench`: the machine's own program is exact at the design's shapes, on small operands. That is
/// the hand-written one or, if the design has none, the chosen nest's.
void run_bench(const Rig& rig);

/// How much a stress suite held.
struct StressSummary {
  size_t runs = 0;
  size_t controls = 0;  ///< programs that the validator had to refuse
  std::vector<std::string> notes;
};

/// `stress` and `params`: the reference's suite and the design's stress shapes, on one instance
/// from random state and on another from zero, with memory timing drawn for each run. Some of
/// the runs are then each the first of a fresh instance.
StressSummary run_stress(const Rig& rig, const std::optional<CacheEntry>& reference);

}  // namespace tandem

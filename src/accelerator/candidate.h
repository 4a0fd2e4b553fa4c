#pragma once

#include "accelerator/design.h"

namespace tandem {

/// The parts of a `machine/` folder that Tandem takes. Anything else in it is ignored.
struct Candidate {
  FileTree rtl;
  FileTree encoder;
  KnobValues knobs;
  fs::path folder;  ///< where the user has it; only for messages

  /// The same machine with some knobs set to other values.
  [[nodiscard]] Candidate with(const KnobValues& settings) const;
};

/// The first half of the policy gate: file names and the knob contract. Throws Rejected.
[[nodiscard]] Candidate admit(const Design& design, const FileTree& machine,
                              const fs::path& folder);

/// The values of the design's contract knobs alone.
[[nodiscard]] KnobValues contract_values(const Design& design, const Candidate& candidate);

/// Where `workload` lies in this machine's memory.
[[nodiscard]] Layout layout_for(const Design& design, const Candidate& candidate,
                                const Workload& workload);

/// Whether `workload` fits the design's square arrays, if it has them.
[[nodiscard]] bool fits(const Design& design, const Candidate& candidate, const Workload& workload);

[[nodiscard]] std::string why_unfit(const Design& design, const Candidate& candidate,
                                    const Workload& workload);

/// Throws InputError if `workload` does not fit, or cannot finish within the budget for one run.
void check_runnable(const Design& design, const Candidate& candidate, Tile tile,
                    const Workload& workload);

}  // namespace tandem

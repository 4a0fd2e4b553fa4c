#pragma once

#include "accelerator/prover.h"

namespace tandem {

/// Builds a candidate's encoder and simulator. `on_checked` is called once the encoder and the
/// netlist are there, while the simulator is still being built. Throws Rejected.
[[nodiscard]] Rig build_rig(const Design& design, Candidate candidate, const Cache& cache,
                            SimulatorKind kind,
                            const std::function<void(const Rig&)>& on_checked = {});

/// Runs the gates in order and measures what passes them. What a tool's crash means is left to the
/// caller: it throws ToolCrash. A workload that the machine's tile cannot map is an InputError.
[[nodiscard]] Evaluation run_gates(const Design& design, const FileTree& machine,
                                   const EvaluationOptions& options);

/// An evaluation that ended at `gate`.
[[nodiscard]] Evaluation rejection_at(const std::string& gate, const std::string& reason);

}  // namespace tandem

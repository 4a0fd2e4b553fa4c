#pragma once

#include "accelerator/elaborate.h"
#include "accelerator/service.h"
#include "runtime/simulator_protocol.h"

namespace tandem {

/// What a simulator is built for.
enum class SimulatorKind {
  fast,    ///< long runs
  brief,   ///< a few short runs: it builds sooner and runs slower
  traced,  ///< it can write waveforms
};

/// Verilates `sources`, a netlist that has passed policy with any cell models it needs, and links
/// it with the testbench.
[[nodiscard]] CacheEntry build_simulator(const Cache& cache, const FileTree& sources,
                                         const std::string& top, SimulatorKind kind);

[[nodiscard]] inline CacheEntry build_simulator(const Cache& cache, const Elaborated& netlist,
                                                SimulatorKind kind) {
  return build_simulator(cache, {{"netlist.v", netlist.verilog}}, netlist.top, kind);
}

/// One powered-up instance of a machine, on one thread. Each run meets the state the last one left.
class Simulation {
 public:
  /// A traced simulator may write waveforms into `waves_folder`.
  Simulation(CacheEntry simulator, PowerUp power_up, const fs::path& waves_folder = {});

  /// Throws ToolCrash if the simulator dies.
  [[nodiscard]] RunReply run(const RunRequest& request);

 private:
  CacheEntry simulator_;
  Service process_;
};

}  // namespace tandem

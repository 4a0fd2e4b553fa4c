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

/// Verilates a netlist that has passed policy, and links it with the testbench. What the netlist
/// leaves undefined, such as a select past a vector's end, is synthesis's to choose. So here it is
/// random, and no machine can count on it.
[[nodiscard]] CacheEntry build_simulator(const Cache& cache, const Elaborated& netlist,
                                         SimulatorKind kind);

/// The same for synthesised cells with their models. What they leave undefined is 0, as on an FPGA.
[[nodiscard]] CacheEntry build_cell_simulator(const Cache& cache, const FileTree& sources,
                                              const std::string& top, SimulatorKind kind);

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

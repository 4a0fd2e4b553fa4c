#pragma once

#include "accelerator/encoder_host.h"
#include "accelerator/simulator.h"
#include "nest/layout.h"

namespace tandem {

/// A candidate that has been built, with all that running it takes. Threads may share it.
struct Rig {
  const Design* design = nullptr;
  Candidate candidate;
  Cache cache;
  BuiltEncoder encoder;
  Elaborated netlist;
  CacheEntry simulator;
  uint64_t seed = 1;
  fs::path waves;  ///< where a failing run's waveform goes; empty for nowhere

  [[nodiscard]] Layout layout(const Workload& workload) const {
    return layout_for(*design, candidate, workload);
  }

  /// A seed for one purpose, the same for every candidate.
  [[nodiscard]] uint64_t seed_for(std::string_view purpose) const;

  /// How memory behaves in measured runs.
  [[nodiscard]] MemoryTiming measured_timing() const;
};

/// One program on given memories, and what C must then hold.
struct Trial {
  std::string name;
  RunRequest request;
  std::vector<uint8_t> expected_c;
  Workload workload;  ///< with `layout`, it names the elements of C
  Layout layout;
};

/// A trial of a workload on given operands.
[[nodiscard]] Trial make_trial(const Rig& rig, std::string name, const Workload& workload,
                               std::vector<uint8_t> program, const Operands& operands,
                               MemoryTiming timing);

/// The same on fresh operands. They depend on the netlist and the program, so that neither can
/// hold the answer.
[[nodiscard]] Trial make_trial(const Rig& rig, const std::string& name, const Workload& workload,
                               std::vector<uint8_t> program, Fill fill, MemoryTiming timing);

/// Cycles after which a run that does so many multiplies or byte moves counts as hung.
[[nodiscard]] uint64_t cycle_limit(const Design& design, uint64_t work, MemoryTiming timing);

/// The share of the multipliers' cycles that did a workload's multiplies.
[[nodiscard]] inline double utilisation(const Workload& workload, Tile tile, uint64_t cycles) {
  return double(workload.multiplies()) / double(cycles) / (tile.k * tile.n);
}

/// Runs trials one after another on one instance of the machine, and judges each from the memory
/// it leaves. It belongs to one thread.
class Prover {
 public:
  enum class Start { random_state, zero_state };

  /// `encoder` gives the listings in messages, and must outlive this. Each `draw` is another random
  /// state.
  Prover(const Rig& rig, EncoderSession& encoder, Start start, uint32_t draw = 0);

  /// Throws Rejected, naming the program and the first wrong element, unless the run is exact.
  RunReply prove(const Trial& trial);

  /// Repeats every run so far, and writes the last one's waveform to the rig's file.
  void write_waves() const;

 private:
  const Rig& rig_;
  EncoderSession& encoder_;
  PowerUp power_up_;
  Simulation simulation_;
  std::vector<RunRequest> history_;
};

}  // namespace tandem

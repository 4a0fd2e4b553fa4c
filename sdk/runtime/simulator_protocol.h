// What Tandem asks of a simulator's process: a power-up, and then runs, each with its reply.
#pragma once

#include <array>

#include "runtime/wire.h"

namespace tandem {

struct PowerUp {
  /// Seeds the contents of every flop and memory; with 0 they are all zero.
  uint32_t state_seed = 0;
};

/// How external memory behaves during one run.
struct MemoryTiming {
  uint32_t latency = 0;
  uint32_t stall_percent = 0;
  uint64_t stall_seed = 0;
  /// Raise ready only after seeing valid, as AXI allows. A master that waits for ready then hangs.
  bool ready_follows_valid = false;
};

struct RunRequest {
  std::vector<uint8_t> program, a, b, c;
  MemoryTiming timing;
  uint64_t cycle_limit = 0;
  std::string waves;  ///< a VCD file to write, if the simulator was built to trace
};

template <typename Stream>
void fields(Stream& stream, RunRequest& run) {
  stream(run.program, run.a, run.b, run.c, run.timing, run.cycle_limit, run.waves);
}

/// The array, and then the ports in the order of their signals below.
inline constexpr std::array kActivityLanes{"array", "prog", "a", "b", "c"};
using LaneCycles = std::array<uint64_t, kActivityLanes.size()>;

/// Where a run's cycles went.
struct Activity {
  LaneCycles busy{};     ///< the array said it was busy; a port moved a word
  LaneCycles waiting{};  ///< a port had work outstanding and moved no word
  uint64_t bucket_cycles = 1;
  std::vector<LaneCycles> timeline;  ///< busy cycles in each bucket
};

struct RunReply {
  std::string fault;  ///< a broken port rule or the cycle limit; empty if the run finished
  uint64_t cycles = 0;
  std::vector<uint8_t> c;  ///< as it stood at done
  Activity activity;
};

template <typename Stream>
void fields(Stream& stream, RunReply& run) {
  stream(run.fault, run.cycles, run.c, run.activity.busy, run.activity.waiting,
         run.activity.bucket_cycles, run.activity.timeline);
}

}  // namespace tandem

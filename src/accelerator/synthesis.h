#pragma once

#include "accelerator/elaborate.h"
#include "accelerator/resources.h"

namespace tandem {

/// What Yosys makes of a netlist for Xilinx 7-series parts.
struct Synthesised {
  std::string netlist_hash;  ///< of the netlist that it was made from
  Resources resources;
  uint64_t clock_ps = 0;  ///< the longest path, by cell delays alone
  Json detail;            ///< `cells`, `modules` and `critical_path`
  CacheEntry build;
};

[[nodiscard]] Synthesised synthesise(const Cache& cache, const Elaborated& netlist);

/// The synthesised cells with a model of each, as sources for a simulator.
[[nodiscard]] FileTree cell_level_sources(const Synthesised& machine);

}  // namespace tandem

#pragma once

#include "accelerator/netlist.h"
#include "core/json.h"

namespace tandem {

struct Resources {
  uint64_t lut = 0;  ///< with inverters, and the LUTs inside distributed RAM and shift registers
  uint64_t ff = 0;
  uint64_t bram18 = 0;  ///< a RAMB36 is two
  uint64_t dsp = 0;

  Resources& operator+=(const Resources& other);
};

[[nodiscard]] Json to_json(const Resources& resources);

/// What a netlist of 7-series cells costs.
struct ResourceCount {
  Resources total;
  std::map<std::string, uint64_t> cells;
  /// By instance path, each with everything below it; "(top)" is the top module's own logic.
  /// Synthesis flattens the design, so logic is charged to a register that it feeds.
  std::map<std::string, Resources> modules;
};

/// Throws ToolError for a cell type that has no stated charge.
[[nodiscard]] ResourceCount count_resources(const Netlist& netlist);

/// The name in the RTL of the state that a flop, memory or DSP cell holds.
[[nodiscard]] std::map<std::string, std::string> register_names(const Netlist& netlist);

}  // namespace tandem

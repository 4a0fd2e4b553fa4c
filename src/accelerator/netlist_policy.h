#pragma once

#include "accelerator/design.h"
#include "accelerator/netlist.h"

namespace tandem {

/// Admits only what simulation and synthesis are sure to see alike: the design's ports, listed
/// combinational cells, and flops and memories on the rising edge of `clk_i`, with asynchronous
/// resets only from `rst_ni` and initial values only in ROMs. Returns the first breach in words.
[[nodiscard]] std::optional<std::string> policy_breach(const Netlist& netlist,
                                                       const Design& design);

}  // namespace tandem

#pragma once

#include "accelerator/candidate.h"
#include "accelerator/netlist.h"
#include "core/cache.h"

namespace tandem {

/// A machine's one netlist, flat and free of attributes and undefined bits, in the two forms that
/// a single Yosys run wrote: Verilog to simulate and RTLIL to synthesise.
struct Elaborated {
  std::string top;
  std::string verilog;
  std::string rtlil;
  std::string hash;  ///< of both; comments and file names do not affect it
  std::string log;
  std::vector<std::string> dropped;  ///< run-time checks, such as `$fatal`, that were left out
};

/// Throws Rejected: at `build` with Yosys's own message, or at `policy`.
[[nodiscard]] Elaborated elaborate(const Cache& cache, const Design& design,
                                   const Candidate& candidate);

/// The ports of a top module, which need not be Tandem's.
struct TopPorts {
  std::map<std::string, Netlist::Pin> ports;
  std::vector<std::string> dropped;  ///< as above
};

/// Reads the RTL as `elaborate` does, but applies no policy. Throws Rejected.
[[nodiscard]] TopPorts read_ports(const Design& design, const Candidate& candidate);

[[nodiscard]] inline bool is_verilog(std::string_view path) {
  return path.ends_with(".sv") || path.ends_with(".v");
}

/// The candidate's RTL with knobs_pkg.sv, the package through which it reads its knobs.
[[nodiscard]] FileTree rtl_with_knobs(const Candidate& candidate);

}  // namespace tandem

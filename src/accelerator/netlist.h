#pragma once

#include <map>
#include <string>
#include <vector>

namespace tandem {

/// One flat module, as Yosys's `json` command writes it.
struct Netlist {
  /// A wire's number, from 2; 0 and 1 are those constants, and undefined bits count as 0.
  using Bit = int;
  using Bits = std::vector<Bit>;

  struct Pin {
    Bits bits;
    std::string direction;  ///< "input", "output" or "inout"
  };

  struct Cell {
    std::string name;
    std::string type;
    std::string source;                             ///< "file:line.column", where known
    std::map<std::string, std::string> parameters;  ///< numbers are binary digits, high first
    std::map<std::string, Pin> pins;
  };

  struct Net {
    std::string name;  ///< hierarchical, with dots; Yosys's own begin with '$'
    Bits bits;
    bool initialised = false;
  };

  std::map<std::string, Pin> ports;
  std::vector<Cell> cells;
  std::vector<Net> nets;
};

/// Throws ToolError if `json` is not such a file with a module `top`.
[[nodiscard]] Netlist parse_netlist(const std::string& json, const std::string& top);

}  // namespace tandem

#include "accelerator/netlist_policy.h"

#include <algorithm>
#include <set>

#include "core/error.h"

namespace tandem {
namespace {

using Cell = Netlist::Cell;
using Breach = std::optional<std::string>;

const std::set<std::string_view> kCombinational{
    "$add",       "$and",         "$bmux",       "$buf",      "$bwmux",      "$demux",
    "$div",       "$divfloor",    "$eq",         "$eqx",      "$ge",         "$gt",
    "$le",        "$logic_and",   "$logic_not",  "$logic_or", "$lt",         "$mod",
    "$modfloor",  "$mul",         "$mux",        "$ne",       "$neg",        "$nex",
    "$not",       "$or",          "$pmux",       "$pos",      "$reduce_and", "$reduce_bool",
    "$reduce_or", "$reduce_xnor", "$reduce_xor", "$shift",    "$shiftx",     "$shl",
    "$shr",       "$sshl",        "$sshr",       "$sub",      "$xnor",       "$xor"};
const std::set<std::string_view> kFlops{"$adff", "$adffe",  "$dff",  "$dffe",
                                        "$sdff", "$sdffce", "$sdffe"};

struct PortShape {
  std::string direction;
  size_t width;
};

std::map<std::string, PortShape> required_ports(const Design& design) {
  std::map<std::string, PortShape> ports;
  const auto add = [&](const std::string& prefix,
                       std::initializer_list<std::pair<std::string, int64_t>> signals) {
    for (const auto& [name, width] : signals) {
      ports[prefix + name] = {name.ends_with('o') ? "output" : "input", size_t(width)};
    }
  };
  const auto add_address = [&](const std::string& channel) {
    add(channel, {{"valid_o", 1},
                  {"ready_i", 1},
                  {"addr_o", 32},
                  {"len_o", 8},
                  {"size_o", 3},
                  {"burst_o", 2}});
  };
  add("", {{"clk_i", 1}, {"rst_ni", 1}, {"start_i", 1}, {"done_o", 1}});
  for (const auto& [port, bytes] :
       {std::pair<std::string, int64_t>{"prog", design.program_port_bytes},
        {"a", design.ports.a},
        {"b", design.ports.b}}) {
    add_address(port + "_ar");
    add(port + "_r", {{"valid_i", 1}, {"ready_o", 1}, {"data_i", 8 * bytes}, {"last_i", 1}});
  }
  add_address("c_aw");
  add("c_w", {{"valid_o", 1},
              {"ready_i", 1},
              {"data_o", 8 * design.ports.c},
              {"strb_o", design.ports.c},
              {"last_o", 1}});
  add("c_b", {{"valid_i", 1}, {"ready_o", 1}});
  return ports;
}

Breach port_breach(const Netlist& netlist, const Design& design) {
  auto required = required_ports(design);
  if (netlist.ports.contains("busy_o")) required["busy_o"] = {"output", 1};
  for (const auto& [name, shape] : required) {
    const auto port = netlist.ports.find(name);
    if (port == netlist.ports.end() || port->second.direction != shape.direction ||
        port->second.bits.size() != shape.width) {
      return fmt::format("module {} must have the {} {}, of width {}", design.top, shape.direction,
                         name, shape.width);
    }
  }
  for (const auto& [name, port] : netlist.ports) {
    if (!required.contains(name))
      return fmt::format("module {} has a port, {}, that the testbench does not", design.top, name);
  }
  return std::nullopt;
}

class CellRules {
 public:
  explicit CellRules(const Netlist& netlist)
      : clock_(netlist.ports.at("clk_i").bits.front()),
        resets_{netlist.ports.at("rst_ni").bits.front()} {
    for (const Cell& cell : netlist.cells) {
      if ((cell.type == "$not" || cell.type == "$logic_not") &&
          cell.pins.at("A").bits == netlist.ports.at("rst_ni").bits) {
        resets_.insert(cell.pins.at("Y").bits.front());
      }
    }
  }

  [[nodiscard]] Breach breach(const Cell& cell) const {
    if (cell.type == "$mem_v2") {
      if (Breach found = memory_breach(cell)) return found;
    } else if (kFlops.contains(cell.type)) {
      if (!on_rising_edge(cell, "CLK", 0)) return "a flop is not on the rising edge of clk_i";
      if (cell.pins.contains("ARST") && !resets_.contains(cell.pins.at("ARST").bits.front())) {
        return "an asynchronous reset does not come straight from rst_ni";
      }
    } else if (!kCombinational.contains(cell.type)) {
      return unknown_cell(cell.type);
    }
    for (const auto& [name, pin] : cell.pins) {
      if (!name.ends_with("CLK") && std::ranges::contains(pin.bits, clock_)) {
        return "clk_i is used as data; it may only clock flops and memories";
      }
    }
    return std::nullopt;
  }

 private:
  static std::string unknown_cell(const std::string& type) {
    if (!type.starts_with('$'))
      return fmt::format("module {} is a black box, which would cost nothing", type);
    if (type.contains("latch")) return "this is a latch; assign the signal on every path";
    if (type.contains("ff"))
      return "a flop loads a changing value, or is both set and reset, asynchronously";
    return fmt::format("a {} cell is not admitted", type);
  }

  /// Bit `index` of a parameter that has one for each port.
  static bool flag(const Cell& cell, const std::string& name, size_t index) {
    const std::string& digits = cell.parameters.at(name);
    return digits[digits.size() - 1 - index] == '1';
  }

  [[nodiscard]] bool on_rising_edge(const Cell& cell, const std::string& pin, size_t index) const {
    return cell.pins.at(pin).bits[index] == clock_ && flag(cell, pin + "_POLARITY", index);
  }

  [[nodiscard]] Breach memory_breach(const Cell& cell) const {
    const size_t write_ports = cell.pins.at("WR_CLK").bits.size();
    for (size_t port = 0; port < write_ports; ++port) {
      if (!flag(cell, "WR_CLK_ENABLE", port) || !on_rising_edge(cell, "WR_CLK", port)) {
        return "a memory is not written on the rising edge of clk_i";
      }
    }
    for (size_t port = 0; port < cell.pins.at("RD_CLK").bits.size(); ++port) {
      if (flag(cell, "RD_CLK_ENABLE", port) && !on_rising_edge(cell, "RD_CLK", port)) {
        return "a memory is not read on the rising edge of clk_i";
      }
    }
    if (write_ports != 0 && cell.parameters.at("INIT").find_first_of("01") != std::string::npos) {
      return "a memory that is written has initial values; only ROMs may";
    }
    return std::nullopt;
  }

  Netlist::Bit clock_;
  std::set<Netlist::Bit> resets_;
};

}  // namespace

Breach policy_breach(const Netlist& netlist, const Design& design) {
  if (Breach breach = port_breach(netlist, design)) return breach;
  const CellRules rules(netlist);
  for (const Cell& cell : netlist.cells) {
    if (Breach breach = rules.breach(cell)) {
      return fmt::format("{}: {}", cell.source.empty() ? cell.name : cell.source, *breach);
    }
  }
  for (const Netlist::Net& net : netlist.nets) {
    if (net.initialised)
      return fmt::format("{} has an initial value; reset it with rst_ni instead", net.name);
  }
  return std::nullopt;
}

}  // namespace tandem

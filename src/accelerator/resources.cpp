#include "accelerator/resources.h"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "core/error.h"

namespace tandem {
namespace {

using Cell = Netlist::Cell;

struct Charge {
  Resources cost;
  bool holds_state = false;
};

// Carry chains and wide multiplexers are a slice's own and come with its LUTs.
const std::map<std::string_view, Charge> kCharges{{"INV", {{.lut = 1}}},
                                                  {"LUT1", {{.lut = 1}}},
                                                  {"LUT2", {{.lut = 1}}},
                                                  {"LUT3", {{.lut = 1}}},
                                                  {"LUT4", {{.lut = 1}}},
                                                  {"LUT5", {{.lut = 1}}},
                                                  {"LUT6", {{.lut = 1}}},
                                                  {"CARRY4", {}},
                                                  {"MUXF7", {}},
                                                  {"MUXF8", {}},
                                                  {"FDCE", {{.ff = 1}, true}},
                                                  {"FDPE", {{.ff = 1}, true}},
                                                  {"FDRE", {{.ff = 1}, true}},
                                                  {"FDSE", {{.ff = 1}, true}},
                                                  {"SRL16E", {{.lut = 1}, true}},
                                                  {"SRLC32E", {{.lut = 1}, true}},
                                                  {"RAM32M", {{.lut = 4}, true}},
                                                  {"RAM64M", {{.lut = 4}, true}},
                                                  {"RAM32X1D", {{.lut = 2}, true}},
                                                  {"RAM64X1D", {{.lut = 2}, true}},
                                                  {"RAM128X1D", {{.lut = 4}, true}},
                                                  {"RAM64X1S", {{.lut = 1}, true}},
                                                  {"RAM128X1S", {{.lut = 2}, true}},
                                                  {"RAM256X1S", {{.lut = 4}, true}},
                                                  {"RAMB18E1", {{.bram18 = 1}, true}},
                                                  {"RAMB36E1", {{.bram18 = 2}, true}},
                                                  {"DSP48E1", {{.dsp = 1}, true}}};

const Charge& charge_of(const Cell& cell) {
  const auto found = kCharges.find(cell.type);
  if (found == kCharges.end())
    tool_failed("synthesis made a {} cell, which has no stated charge", cell.type);
  return found->second;
}

std::string parent_of(const std::string& path) {
  const size_t dot = path.rfind('.');
  return dot == std::string::npos ? "" : path.substr(0, dot);
}

/// A wire has a name in every module that it passes through. By convention those of ports end in
/// _i or _o and a register's in _q; the register's own, or else the driver's, says who owns it.
int ownership(std::string_view name) {
  const std::string_view plain = name.ends_with(']') ? name.substr(0, name.rfind('[')) : name;
  const int role = plain.ends_with("_q")   ? 3
                   : plain.ends_with("_o") ? 2
                   : plain.ends_with("_i") ? 0
                                           : 1;
  return 1000 * role + int(std::ranges::count(name, '.'));
}

/// Yosys names a memory's cells after it: path.memory.0.1.
std::string memory_name(std::string name) {
  while (name.contains('.') &&
         std::isdigit(static_cast<unsigned char>(name[name.rfind('.') + 1])) != 0) {
    name = parent_of(name);
  }
  return name;
}

/// Each cell's instance path: a register's own, and for logic that of the nearest one it feeds.
std::vector<std::optional<std::string>> owners(const Netlist& netlist) {
  const auto registers = register_names(netlist);
  std::vector<std::optional<std::string>> owner(netlist.cells.size());
  std::unordered_map<Netlist::Bit, size_t> driver;
  std::deque<size_t> frontier;
  for (size_t index = 0; index < netlist.cells.size(); ++index) {
    const Cell& cell = netlist.cells[index];
    for (const auto& [name, pin] : cell.pins) {
      if (pin.direction != "output") continue;
      for (const Netlist::Bit bit : pin.bits) driver[bit] = index;
    }
    if (const auto named = registers.find(cell.name); named != registers.end()) {
      owner[index] = parent_of(named->second);
      frontier.push_back(index);
    }
  }
  for (; !frontier.empty(); frontier.pop_front()) {
    for (const auto& [name, pin] : netlist.cells[frontier.front()].pins) {
      for (const Netlist::Bit bit : pin.bits) {
        const auto source = driver.find(bit);
        if (source == driver.end() || owner[source->second]) continue;
        owner[source->second] = owner[frontier.front()];
        frontier.push_back(source->second);
      }
    }
  }
  return owner;
}

}  // namespace

Resources& Resources::operator+=(const Resources& other) {
  lut += other.lut;
  ff += other.ff;
  bram18 += other.bram18;
  dsp += other.dsp;
  return *this;
}

Json to_json(const Resources& resources) {
  return {{"lut", resources.lut},
          {"ff", resources.ff},
          {"bram18", resources.bram18},
          {"dsp", resources.dsp}};
}

std::map<std::string, std::string> register_names(const Netlist& netlist) {
  std::unordered_map<Netlist::Bit, const std::string*> names;
  for (const Netlist::Net& net : netlist.nets) {
    if (net.name.contains('$')) continue;
    for (const Netlist::Bit bit : net.bits) {
      const std::string*& best = names[bit];
      if (best == nullptr || ownership(net.name) > ownership(*best)) best = &net.name;
    }
  }
  std::map<std::string, std::string> registers;
  for (const Cell& cell : netlist.cells) {
    if (!charge_of(cell).holds_state) continue;
    if (cell.type.starts_with("RAM") && !cell.name.contains('$'))
      registers[cell.name] = memory_name(cell.name);
    for (const auto& [name, pin] : cell.pins) {
      if (pin.direction != "output") continue;
      for (const Netlist::Bit bit : pin.bits) {
        if (names.contains(bit)) registers.try_emplace(cell.name, *names[bit]);
      }
    }
  }
  return registers;
}

ResourceCount count_resources(const Netlist& netlist) {
  ResourceCount count;
  const auto owner = owners(netlist);
  for (size_t index = 0; index < netlist.cells.size(); ++index) {
    const Resources& cost = charge_of(netlist.cells[index]).cost;
    ++count.cells[netlist.cells[index].type];
    count.total += cost;
    std::string path = owner[index].value_or("");
    if (path.empty()) count.modules["(top)"] += cost;
    for (; !path.empty(); path = parent_of(path)) count.modules[path] += cost;
  }
  return count;
}

}  // namespace tandem

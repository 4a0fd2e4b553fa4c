#include "accelerator/netlist.h"

#include <simdjson.h>

#include "core/error.h"

namespace tandem {
namespace {

using simdjson::dom::element;
using simdjson::dom::object;

Netlist::Bits read_bits(simdjson::dom::array list) {
  Netlist::Bits bits;
  for (const element bit : list) {
    bits.push_back(bit.is_string() ? int(std::string_view(bit) == "1") : int(int64_t(bit)));
  }
  return bits;
}

std::string text_or_empty(simdjson::simdjson_result<element> value) {
  std::string_view text;
  return value.get(text) == simdjson::SUCCESS ? std::string(text) : "";
}

Netlist::Cell read_cell(std::string_view name, element fields) {
  Netlist::Cell cell{std::string(name), text_or_empty(fields["type"]),
                     text_or_empty(fields["attributes"]["src"])};
  for (const auto [key, value] : object(fields["parameters"])) {
    cell.parameters[std::string(key)] = text_or_empty(element(value));
  }
  for (const auto [key, bits] : object(fields["connections"])) {
    cell.pins[std::string(key)] = {read_bits(bits), text_or_empty(fields["port_directions"][key])};
  }
  return cell;
}

}  // namespace

Netlist parse_netlist(const std::string& json, const std::string& top) {
  try {
    simdjson::dom::parser parser;
    const element module = parser.parse(json)["modules"][top];
    Netlist netlist;
    for (const auto [name, port] : object(module["ports"])) {
      netlist.ports[std::string(name)] = {read_bits(port["bits"]),
                                          text_or_empty(port["direction"])};
    }
    for (const auto [name, cell] : object(module["cells"]))
      netlist.cells.push_back(read_cell(name, cell));
    for (const auto [name, net] : object(module["netnames"])) {
      netlist.nets.push_back(
          {std::string(name), read_bits(net["bits"]),
           text_or_empty(net["attributes"]["init"]).find_first_of("01") != std::string::npos});
    }
    return netlist;
  } catch (const simdjson::simdjson_error& error) {
    tool_failed("cannot read Yosys's netlist: {}", error.what());
  }
}

}  // namespace tandem

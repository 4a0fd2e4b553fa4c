#include "setup/new_design.h"

#include <algorithm>

#include "accelerator/elaborate.h"
#include "accelerator/rejection.h"
#include "accelerator/source_policy.h"
#include "core/installation.h"
#include "core/text.h"
#include "targets/open_target.h"

namespace tandem {
namespace {

using Ports = std::map<std::string, Netlist::Pin>;
using Blanks = std::map<std::string, std::string>;

/// The template assets/new/NAME.in, with each @BLANK@ filled.
std::string from_template(const std::string& name, const Blanks& blanks = {}) {
  std::string text = read_file(share_folder() / "assets/new" / (name + ".in"));
  for (const auto& [blank, value] : blanks)
    text = replace_all(text, fmt::format("@{}@", blank), value);
  return text;
}

bool is_rtl(std::string_view path) {
  return is_verilog(path) || path.ends_with(".svh") || path.ends_with(".vh");
}

bool is_word(std::string_view text, std::string_view also) {
  const auto allowed = [&](unsigned char letter) {
    return std::isalnum(letter) || also.contains(letter);
  };
  return !text.empty() && std::ranges::all_of(text, allowed);
}

void add_once(FileTree& rtl, const std::string& name, std::string text) {
  if (!is_word(name, "_-./"))
    bad_input("rename '{}' to have only letters, digits, _, - and .", name);
  if (!rtl.emplace(name, std::move(text)).second) {
    bad_input("the design would have two files named {}; rename one", name);
  }
}

FileTree read_sources(const std::vector<std::string>& sources) {
  FileTree rtl;
  for (const std::string& source : sources) {
    if (fs::is_directory(source)) {
      for (const auto& [path, text] : read_tree(source)) {
        if (is_rtl(path)) add_once(rtl, path, text);
      }
    } else if (is_rtl(source)) {
      add_once(rtl, fs::path(source).filename(), read_file(source, kMaxTreeBytes));
    } else {
      bad_input("{} is neither a folder nor a .sv, .v, .svh or .vh file", source);
    }
  }
  return rtl;
}

/// The ports of `top`, and all that evaluation will drop. Throws InputError with Yosys's message.
TopPorts inspect(const FileTree& rtl, const std::string& top) {
  const Design design{.top = top, .control = under("rtl", rtl)};
  const Candidate candidate{.rtl = rtl, .folder = "machine"};
  try {
    TopPorts found = read_ports(design, candidate);
    found.dropped.append_range(check_sources(design, candidate));
    return found;
  } catch (const Rejected& unreadable) {
    bad_input("cannot read module '{}' from the files given:\n{}", top, unreadable.what());
  }
}

/// What a port's name says that it is for, or nothing.
std::string guessed_signal(const std::string& port) {
  static const std::map<std::string, std::string> signals{
      {"clk", "clk_i"},     {"clock", "clk_i"}, {"aclk", "clk_i"},    {"rst", "!rst_ni"},
      {"reset", "!rst_ni"}, {"rstn", "rst_ni"}, {"resetn", "rst_ni"}, {"aresetn", "rst_ni"},
      {"nreset", "rst_ni"}, {"start", "loaded"}};
  std::string name = replace_all(lower_case(port), "_", "");
  if (name.ends_with('i')) name.pop_back();
  const auto found = signals.find(name);
  return found == signals.end() ? "" : found->second;
}

/// Every port of the core, inputs first, each with its direction and width.
std::string connections(const Ports& ports) {
  std::string text;
  size_t left = ports.size();
  for (const bool inputs : {true, false}) {
    for (const auto& [name, pin] : ports) {
      if ((pin.direction == "input") != inputs) continue;
      const std::string guess = guessed_signal(name);
      const std::string signal = !inputs ? "" : guess.empty() ? "'0" : guess;
      text += fmt::format("      {:<32}// {}, {} wide\n",
                          fmt::format(".{}({}){} ", name, signal, --left > 0 ? "," : ""),
                          pin.direction, pin.bits.size());
    }
  }
  return text;
}

/// The adapter has the minimal design's ports and uses its helper modules.
void add_adapter(FileTree& rtl, const std::string& core, const std::string& top,
                 const Ports& ports) {
  const FileTree minimal = read_tree(share_folder() / "designs/minimal/machine/rtl");
  for (const char* helper : {"read_pair.sv", "register_loader.sv", "write_port.sv"}) {
    add_once(rtl, helper, minimal.at(helper));
  }
  const std::string& example = minimal.at("minimal.sv");
  const size_t first = example.find("(\n") + 1;
  add_once(
      rtl, top + ".sv",
      from_template("adapter.sv", {{"TOP", top},
                                   {"CORE", core},
                                   {"PORTS", example.substr(first, example.find(");") - first)},
                                   {"CONNECTIONS", connections(ports)}}));
}

}  // namespace

NewDesign copy_of_design(const std::string& design) {
  return {.files = load_spec({.design = design}).files};
}

NewDesign design_around(const std::vector<std::string>& sources, const std::string& top) {
  if (!is_word(top, "_")) bad_input("'{}' is not a module's name", top);
  FileTree rtl = read_sources(sources);
  TopPorts core = inspect(rtl, top);
  Ports& ports = core.ports;

  NewDesign design{.dropped = std::move(core.dropped)};
  Blanks blanks{{"TOP", top}, {"prog", "32"}, {"a", "32"}, {"b", "32"}, {"c", "32"}};
  const Blanks data{
      {"prog", "prog_rdata_i"}, {"a", "a_rdata_i"}, {"b", "b_rdata_i"}, {"c", "c_wdata_o"}};
  if (std::ranges::all_of(data, [&](const auto& port) { return ports.contains(port.second); })) {
    for (const auto& [port, pin] : data) blanks[port] = std::to_string(ports[pin].bits.size());
  } else {
    blanks["TOP"] = top + "_adapter";
    add_adapter(rtl, top, blanks["TOP"], ports);
    design.to_fill_in.push_back("machine/rtl/" + blanks["TOP"] + ".sv");
  }
  design.files = under("machine/rtl", rtl);
  design.files["design.toml"] = from_template("design.toml", blanks);
  design.files["machine/knobs.toml"] = from_template("knobs.toml");
  design.files["machine/encoder/encoder.cpp"] = from_template("encoder.cpp");
  design.to_fill_in.emplace_back("machine/encoder/encoder.cpp");
  return design;
}

void write_new_design(const fs::path& folder, const NewDesign& design) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    bad_input("{} already exists and is not an empty folder; choose another name", folder.string());
  }
  write_tree(folder, design.files);
}

}  // namespace tandem

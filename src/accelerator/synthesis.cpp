#include "accelerator/synthesis.h"

#include <algorithm>

#include "accelerator/workspace.h"
#include "core/error.h"
#include "core/hash.h"
#include "core/installation.h"
#include "core/text.h"

namespace tandem {
namespace {

constexpr std::string_view kSynth =
    "synth_xilinx -top {} -family xc7 -flatten -abc9 -noiopad -noclkbuf";

// With a zero initial state, logic gated by state that nothing sets is folded just as a simulation
// from zero sees it. `sta` needs the cells' timing afresh, without the copies that abc9 derived.
// The two techmaps, in sdk/cells, say which fault of Yosys each avoids.
constexpr std::string_view kSynthesisScript = R"(
read_rtlil in/netlist.il
setundef -zero -init -params
{synth} -run :map_dsp
select -set sums t:$add %co1:+[Y] %co1:+[D] t:$*dff* %i %co1:+[Q]
select -set addends t:$add %ci1:+[A,B] %ci1:+[Y] t:$mux %i
select -set when_set @sums %co1:+[B] @addends %i
select -set either_way @sums %co1:+[A] @when_set %i
simplemap @either_way
techmap -max_iter 1 -map in/swap_mux.v @when_set
{synth} -run map_dsp:
delete t:$scopeinfo
json -o out/cells.json {top}
write_verilog -noattr out/cells.v
techmap -map in/lut_ram_timing.v
delete =$paramod*
read_verilog -overwrite -lib -specify +/xilinx/cells_sim.v
tee -q -o out/timing.txt sta
)";

/// One line of `sta`'s path: "    2454 u_sub.m.0.0 (RAMB18E1.CLKBWRCLK->DOBDO)".
struct Step {
  uint64_t arrival_ps;
  std::string cell;
  std::string arc;
};

/// The longest path, from its start.
std::vector<Step> read_path(std::string_view report) {
  if (report.contains("no timing arcs") || report.contains("not recognised") ||
      report.contains("not a black")) {
    tool_failed("Yosys has no timing for a cell that it made:\n{}", excerpt(report, 1000));
  }
  const size_t begin = report.find("Latest arrival time");
  if (begin == std::string_view::npos)
    tool_failed("Yosys reported no timing:\n{}", excerpt(report, 1000));
  std::vector<Step> path;
  for (const std::string_view line :
       split(report.substr(begin, report.find("Arrival histogram") - begin), '\n')) {
    const std::string_view text = trim(line);
    const size_t space = text.find(' ');
    const size_t bracket = text.rfind('(');
    const auto arrival = parse_number<uint64_t>(text.substr(0, space));
    if (!arrival || bracket == std::string_view::npos) continue;
    path.push_back({*arrival, std::string(trim(text.substr(space, bracket - space))),
                    std::string(text.substr(bracket + 1, text.size() - bracket - 2))});
  }
  if (path.empty()) tool_failed("cannot read Yosys's timing report:\n{}", excerpt(report, 1000));
  // A path to a pin that Yosys has no name for is said to end at the cell before.
  if (path.size() > 1 && path.front().arc == "<unknown>") path.erase(path.begin());
  // The last line is the clock or input pin at time 0, which says nothing.
  if (path.size() > 1 && path.back().cell.ends_with("clk_i")) path.pop_back();
  std::ranges::reverse(path);
  return path;
}

Json describe_path(const std::vector<Step>& path, const Netlist& cells) {
  const auto registers = register_names(cells);
  const auto name_of = [&](const Step& step) {
    // A LUT RAM's timed stand-ins are named below it.
    const auto after = registers.upper_bound(step.cell);
    if (after != registers.begin()) {
      const auto& [cell, name] = *std::prev(after);
      if (step.cell == cell || step.cell.starts_with(cell + '.')) return name;
    }
    if (step.cell.empty() || step.cell.contains('$')) return step.arc;
    return step.cell.substr(step.cell.starts_with('\\') ? 1 : 0);  // Yosys's mark of a port
  };
  Json steps = Json::array();
  for (const Step& step : path) steps.push_back({{"ps", step.arrival_ps}, {"through", step.arc}});
  return {
      {"from", name_of(path.front())}, {"to", name_of(path.back())}, {"steps", std::move(steps)}};
}

Json summarise(const Workspace& workspace, const Elaborated& netlist) {
  const Netlist cells = parse_netlist(workspace.product("cells.json"), netlist.top);
  const ResourceCount count = count_resources(cells);
  const std::vector<Step> path = read_path(workspace.product("timing.txt"));
  Json modules = Json::object();
  for (const auto& [name, used] : count.modules) modules[name] = to_json(used);
  return {{"netlist_hash", netlist.hash},
          {"resources", to_json(count.total)},
          {"clock_ps", path.back().arrival_ps},
          {"detail",
           {{"cells", count.cells},
            {"modules", std::move(modules)},
            {"critical_path", describe_path(path, cells)}}}};
}

/// The 144 parameters that hold a block RAM's contents, and their concatenations.
std::string block_ram_parameters() {
  std::string declarations;
  std::string contents;
  for (const auto& [prefix, count, name] :
       {std::tuple{"INIT", 128, "Data"}, {"INITP", 16, "Parity"}}) {
    contents += fmt::format("localparam logic [{}:0] Initial{} = {{", 256 * count - 1, name);
    for (int index = count - 1; index >= 0; --index) {
      declarations += fmt::format("parameter logic [255:0] {}_{:02X} = '0;\n", prefix, index);
      contents += fmt::format("{}_{:02X}{}", prefix, index, index == 0 ? "};\n" : ", ");
    }
  }
  return declarations + contents;
}

}  // namespace

Synthesised synthesise(const Cache& cache, const Elaborated& netlist) {
  const std::string script = fmt::format(kSynthesisScript, fmt::arg("top", netlist.top),
                                         fmt::arg("synth", fmt::format(kSynth, netlist.top)));
  FileTree sources = read_tree(sdk_folder() / "cells");
  const std::string key = Sha256().field(netlist.hash).field(script).field(sources).hex();
  CacheEntry build = cache.get("synthesis", key, [&](const fs::path& folder) {
    sources["netlist.il"] = netlist.rtlil;
    const Workspace workspace(sources);
    workspace.run_yosys("build", script);
    write_file(folder / "summary.json", to_text(summarise(workspace, netlist)));
    workspace.keep("cells.v", folder);
  });
  const Json summary =
      parse_json(read_file(build.folder / "summary.json"), "the synthesis summary");
  const Json& used = summary["resources"];
  return {summary["netlist_hash"],
          {used["lut"], used["ff"], used["bram18"], used["dsp"]},
          summary["clock_ps"],
          summary["detail"],
          std::move(build)};
}

FileTree cell_level_sources(const Synthesised& machine) {
  // Yosys's library has no behaviour for block RAM, so its two empty modules give way to ours.
  std::string library = read_file(toolchain_prefix() / "share/yosys/xilinx/cells_sim.v");
  library = replace_all(std::move(library), "module RAMB", "module unused_RAMB");
  return {{"cells.v", read_file(machine.build.folder / "cells.v")},
          {"library.v", std::move(library)},
          {"block_ram.sv", read_file(sdk_folder() / "cells/block_ram.sv")},
          {"block_ram_body.svh", read_file(sdk_folder() / "cells/block_ram_body.svh")},
          {"block_ram_contents.svh", block_ram_parameters()}};
}

}  // namespace tandem

#include "accelerator/elaborate.h"

#include <fmt/ranges.h>

#include "accelerator/netlist_policy.h"
#include "accelerator/rejection.h"
#include "accelerator/source_policy.h"
#include "accelerator/workspace.h"
#include "core/hash.h"
#include "core/text.h"

namespace tandem {
namespace {

constexpr const char* kKnobsPackage = "knobs_pkg.sv";

constexpr std::string_view kRead =
    "read_slang --top {} -I in --single-unit --timescale 1ns/1ps --allow-use-before-declare "
    "--ignore-assertions --unroll-limit 100000 {}";

// Undefined bits are settled here, once, so that synthesis cannot settle them another way.
// Without -noparallelcase, overlapping arms of a `unique case` would have a priority in simulation
// that they lack in synthesis.
constexpr std::string_view kElaborationScript = R"(
{read}
delete t:$print t:$scopeinfo
setattr -unset keep
prep -flatten -top {top}
opt_expr -mux_undef
opt_dff -nodffe -nosdff -keepdc
setundef -undriven -zero
opt -fast -keepdc
tee -q -o out/check.txt check
json -o out/netlist.json {top}
write_rtlil out/netlist.il
write_verilog -noattr -noparallelcase out/netlist.v
)";

std::string without_attributes(std::string_view rtlil) {
  std::string plain;
  for (const std::string_view line : split(rtlil, '\n')) {
    if (!trim(line).starts_with("attribute ")) plain.append(line).push_back('\n');
  }
  return plain;
}

/// Packages first: with one compilation unit, that is also where their macros are wanted.
std::string read_command(const FileTree& rtl, const std::string& top) {
  std::vector<std::string> files;
  for (const auto& [path, text] : rtl) {
    if (is_verilog(path)) files.push_back(Workspace::source(path));
  }
  std::ranges::stable_partition(files,
                                [](const std::string& file) { return file.contains("_pkg."); });
  return fmt::format(kRead, top, fmt::join(files, " "));
}

void check_policy(const Workspace& workspace, const Design& design) {
  const Netlist netlist = parse_netlist(workspace.product("netlist.json"), design.top);
  if (const auto breach = policy_breach(netlist, design))
    reject_at("policy", "{}", workspace.for_user(*breach));
  const std::string findings = workspace.product("check.txt");
  if (const size_t warning = findings.find("Warning: "); warning != std::string::npos) {
    reject_at("policy", "the RTL has a combinational loop or conflicting drivers:\n{}",
              excerpt(workspace.for_user(findings.substr(warning)), 3000));
  }
}

Elaborated elaborate_files(const Cache& cache, const Design& design, const FileTree& rtl,
                           const fs::path& shown_folder) {
  const std::string script = fmt::format(kElaborationScript, fmt::arg("top", design.top),
                                         fmt::arg("read", read_command(rtl, design.top)));
  const std::string ports = fmt::format("{} {} {} {}", design.program_port_bytes, design.ports.a,
                                        design.ports.b, design.ports.c);
  const std::string key = Sha256().field(rtl).field(script).field(ports).hex();
  const CacheEntry entry = cache.get("netlist", key, [&](const fs::path& folder) {
    const Workspace workspace(rtl, shown_folder);
    write_file(folder / "log", workspace.run_yosys("build", script));
    check_policy(workspace, design);
    workspace.keep("netlist.v", folder);
    write_file(folder / "netlist.il", without_attributes(workspace.product("netlist.il")));
  });
  Elaborated netlist{.top = design.top,
                     .verilog = read_file(entry.folder / "netlist.v"),
                     .rtlil = read_file(entry.folder / "netlist.il"),
                     .log = read_file(entry.folder / "log")};
  netlist.hash = Sha256().field(netlist.verilog).field(netlist.rtlil).hex();
  return netlist;
}

/// Calls `read(rtl, folder)` until Yosys refuses no more of the design's own run-time checks.
template <typename Read>
auto without_run_time_checks(const Design& design, const Candidate& candidate, Read read) {
  const fs::path folder = candidate.folder / "rtl";
  FileTree rtl = rtl_with_knobs(candidate);
  std::vector<std::string> dropped;
  for (;;) {
    try {
      auto result = read(rtl, folder);
      result.dropped = std::move(dropped);
      return result;
    } catch (const Rejected& refused) {
      const auto disarmed = disarm_run_time_checks(design, folder, rtl, refused.what());
      if (disarmed.empty()) throw;
      dropped.append_range(disarmed);
    }
  }
}

}  // namespace

FileTree rtl_with_knobs(const Candidate& candidate) {
  std::string package =
      "// The values of knobs.toml.\npackage knobs_pkg;\n  /* verilator lint_off UNUSEDPARAM */\n";
  for (const auto& [name, value] : candidate.knobs.values) {
    package += fmt::format("  localparam int {} = {};\n", name, value);
  }
  FileTree rtl = candidate.rtl;
  rtl[kKnobsPackage] = package + "  /* verilator lint_on UNUSEDPARAM */\nendpackage\n";
  return rtl;
}

Elaborated elaborate(const Cache& cache, const Design& design, const Candidate& candidate) {
  return without_run_time_checks(design, candidate,
                                 [&](const FileTree& rtl, const fs::path& folder) {
                                   return elaborate_files(cache, design, rtl, folder);
                                 });
}

TopPorts read_ports(const Design& design, const Candidate& candidate) {
  return without_run_time_checks(
      design, candidate, [&](const FileTree& rtl, const fs::path& folder) {
        const Workspace workspace(rtl, folder);
        (void)workspace.run_yosys("build",
                                  fmt::format("{}\nblackbox {}\nwrite_json out/ports.json\n",
                                              read_command(rtl, design.top), design.top));
        return TopPorts{.ports = parse_netlist(workspace.product("ports.json"), design.top).ports};
      });
}

}  // namespace tandem

#include "accelerator/simulator.h"

#include <fmt/ranges.h>

#include <set>

#include "accelerator/rejection.h"
#include "accelerator/workspace.h"
#include "core/hash.h"
#include "core/installation.h"
#include "core/sandbox.h"

namespace tandem {
namespace {

constexpr size_t kLargeNetlistBytes = size_t{1} << 20;

// The cycle limit bounds the time, since an admitted netlist always settles.
constexpr Limits kSimulatorLimits{.memory_bytes = size_t{16} << 30,
                                  .output_bytes = size_t{4} << 30};

std::vector<std::string> verilator_arguments(const FileTree& sources, const std::string& top,
                                             SimulatorKind kind, const char* undefined) {
  std::vector<std::string> arguments{"--cc",
                                     "--prefix",
                                     "Vmachine",
                                     "--top-module",
                                     top,
                                     "--Mdir",
                                     "out/model",
                                     "-O3",
                                     "--x-assign",
                                     undefined,
                                     "--x-initial",
                                     "unique",
                                     "--no-timing",
                                     "--no-assert",
                                     "--no-decoration",
                                     "--quiet",
                                     "-Wno-fatal",
                                     "-Wno-lint",
                                     "-Wno-style",
                                     "-Wno-UNOPTFLAT",
                                     "--output-split",
                                     "0",
                                     "-fno-ico-change-detect"};
  size_t bytes = 0;
  for (const auto& [path, text] : sources) bytes += text.size();
  // Whole functions keep their temporaries in registers, but compile too slowly when huge.
  arguments.insert(arguments.end(),
                   {"--output-split-cfuncs", bytes > kLargeNetlistBytes ? "500" : "0"});
  if (kind == SimulatorKind::traced) arguments.emplace_back("--trace-vcd");
  for (const auto& [path, text] : sources) {
    if (is_verilog(path)) arguments.push_back(Workspace::source(path));
  }
  arguments.emplace_back("-Iin");
  return arguments;
}

std::vector<std::string> compiler_arguments(SimulatorKind kind) {
  const fs::path verilator = toolchain_prefix() / "share/verilator/include";
  return {"-std=c++20",
          kind == SimulatorKind::fast ? "-O1" : "-O0",
          "-w",
          "-pipe",
          "-s",
          "-pthread",
          kind == SimulatorKind::traced ? "-DVM_TRACE=1" : "-DVM_TRACE=0",
          "-I",
          verilator,
          "-I",
          verilator / "vltstd",
          "-I",
          sdk_folder(),
          "out/all.cpp",
          runtime_library("simulator"),
          "-o",
          "out/simulator"};
}

/// One unit of every generated file, so that Verilator's headers are parsed once.
std::string unit_of(const fs::path& model) {
  std::set<std::string> names;
  for (const auto& file : fs::directory_iterator(model)) names.insert(file.path().filename());
  std::string unit;
  for (const std::string& name : names) {
    if (!name.ends_with(".cpp")) continue;
    // Code that runs once at power-up is much of the text, and is not worth optimising.
    const bool slow = name.ends_with("__Slow.cpp");
    unit += fmt::format("{}#include \"model/{}\"\n{}",
                        slow ? "#pragma GCC push_options\n#pragma GCC optimize(\"O0\")\n" : "",
                        name, slow ? "#pragma GCC pop_options\n" : "");
  }
  return "#include \"model/Vmachine__pch.h\"\n" + unit + "#include \"runtime/device.inc\"\n";
}

CacheEntry verilate_and_link(const Cache& cache, const FileTree& sources, const std::string& top,
                             SimulatorKind kind, const char* undefined) {
  const auto verilate = verilator_arguments(sources, top, kind, undefined);
  const auto compile = compiler_arguments(kind);
  const std::string key = Sha256()
                              .field(sources)
                              .field(fmt::format("{} {}", verilate, int(kind)))
                              .field(runtime_digest("simulator"))
                              .hex();
  return cache.get("simulator", key, [&](const fs::path& folder) {
    const Workspace workspace(sources);
    workspace.run_tool("build", "verilator_bin", verilate);
    (void)workspace.product("model/Vmachine.cpp");
    write_file(workspace.out() / "all.cpp", unit_of(workspace.out() / "model"));
    workspace.run_tool("build", "g++", compile);
    workspace.keep("simulator", folder);
  });
}

}  // namespace

CacheEntry build_simulator(const Cache& cache, const Elaborated& netlist, SimulatorKind kind) {
  return verilate_and_link(cache, {{"netlist.v", netlist.verilog}}, netlist.top, kind, "unique");
}

CacheEntry build_cell_simulator(const Cache& cache, const FileTree& sources, const std::string& top,
                                SimulatorKind kind) {
  return verilate_and_link(cache, sources, top, kind, "0");
}

Simulation::Simulation(CacheEntry simulator, PowerUp power_up, const fs::path& waves_folder)
    : simulator_(std::move(simulator)),
      process_(simulator_.folder / "simulator", kSimulatorLimits,
               waves_folder.empty() ? std::vector<fs::path>{} : std::vector{waves_folder}) {
  process_.send(wire::Writer()(power_up));
}

RunReply Simulation::run(const RunRequest& request) {
  try {
    process_.send(wire::Writer()(request));
    return process_.receive().next<RunReply>();
  } catch (const Service::Died& death) {
    throw ToolCrash(fmt::format("the simulator {}", death.what()));
  }
}

}  // namespace tandem

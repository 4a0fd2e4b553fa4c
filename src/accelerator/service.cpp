#include "accelerator/service.h"

#include "accelerator/rejection.h"
#include "accelerator/workspace.h"
#include "core/hash.h"
#include "core/sandbox.h"
#include "core/text.h"

namespace tandem {

CacheEntry build_service(const Cache& cache, const std::string& kind, const FileTree& sources,
                         const fs::path& shown_folder) {
  const std::string key = Sha256().field(sources).field(runtime_digest(kind)).hex();
  return cache.get(kind, key, [&](const fs::path& folder) {
    // One unit parses the standard library once, which is most of the time.
    std::string unit;
    for (const auto& [path, bytes] : sources) {
      if (path.ends_with(".cpp")) unit += fmt::format("#include \"{}\"\n", Workspace::source(path));
    }
    if (unit.empty()) reject_at("build", "{} has no .cpp file", shown_folder.string());
    const Workspace workspace(sources, shown_folder);
    write_file(workspace.out() / "all.cpp", unit);
    workspace.run_tool("build", "g++",
                       {"-std=c++23", "-O1", "-pipe", "-s", "-fmax-errors=10", "-iquote", ".", "-I",
                        sdk_folder(), "out/all.cpp", runtime_library(kind), "-o", "out/" + kind});
    workspace.keep(kind, folder);
  });
}

Service::Service(const fs::path& program, const Limits& limits,
                 const std::vector<fs::path>& writable)
    : max_reply_bytes_(limits.output_bytes),
      child_(sandboxed({.argv = {program}, .folder = program.parent_path(), .limits = limits},
                       {.writable = writable})) {}

wire::Reader Service::receive() {
  if (const auto header = child_.receive(sizeof(uint64_t))) {
    const auto length = wire::Reader(*header).next<uint64_t>();
    if (length > max_reply_bytes_)
      throw Died("wrote something other than an answer, or too long a one");
    if (auto reply = child_.receive(length)) return wire::Reader(std::move(*reply));
  }
  const Outcome outcome = child_.finish();
  const std::string said = excerpt(trim(outcome.err), 2000);
  throw Died(
      fmt::format("{} without answering{}{}", outcome.ending(), said.empty() ? "" : ": ", said));
}

}  // namespace tandem

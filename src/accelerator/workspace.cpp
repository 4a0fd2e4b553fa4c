#include "accelerator/workspace.h"

#include <algorithm>
#include <csignal>

#include "accelerator/rejection.h"
#include "core/hash.h"
#include "core/installation.h"
#include "core/sandbox.h"
#include "core/text.h"

namespace tandem {
namespace {

constexpr Limits kToolLimits{.cpu_seconds = 900,
                             .memory_bytes = size_t{8} << 30,
                             .file_bytes = size_t{1} << 30,
                             .idle_seconds = 30};
constexpr size_t kMessageBytes = 6000;

fs::path runtime_folder() { return install_prefix() / "lib/tandem"; }

/// Any other failure could as well be the tool's or the machine's.
bool blames_the_sources(std::string_view messages) {
  return std::ranges::any_of(split(messages, '\n'), [](std::string_view line) {
    return line.starts_with("in/") || line.starts_with("./in/") || line.starts_with("ERROR: ") ||
           line.starts_with("error: ") || line.contains("undefined reference to") ||
           line.ends_with("Assembler messages:");
  });
}

}  // namespace

Workspace::Workspace(FileTree sources, fs::path shown_folder)
    : sources_(std::move(sources)), shown_folder_(std::move(shown_folder)) {
  fs::create_directories(scratch_.path() / "in");
  write_tree(scratch_.path() / "in", sources_);
  fs::create_directories(out());
}

Workspace::Workspace(FileTree generated) : Workspace(std::move(generated), "") {
  generated_ = true;
}

std::string Workspace::run_tool(const std::string& gate, std::string_view name,
                                std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), tool(name));
  // Temporary files go to out/ too, so that they go with it and a full disk is seen as one.
  const Outcome outcome =
      run(sandboxed({.argv = std::move(arguments),
                     .folder = scratch_.path(),
                     .environment = {{"TMPDIR", "out"},
                                     {"VERILATOR_ROOT", toolchain_prefix() / "share/verilator"}},
                     .limits = kToolLimits},
                    {.readable = {sdk_folder(), runtime_folder()}, .writable = {out()}}));
  for (const auto& [path, bytes] : sources_) {
    const fs::path file = scratch_.path() / source(path);
    if (!fs::exists(file) || read_file(file) != bytes) {
      reject_at("policy", "{} was tampered with while {} ran", for_user(source(path)), name);
    }
  }
  // Also after a success: Yosys does not notice when a file that it writes is cut short.
  require_disk_space(out());
  if (outcome.ok()) return for_user(outcome.out + outcome.err);

  const std::string said = excerpt(trim(for_user(outcome.err + outcome.out)), kMessageBytes);
  if (!outcome.exceeded.empty()) reject_at(gate, "{} {}", name, outcome.ending());
  const std::string failure =
      fmt::format("{} {}{}{}", name, outcome.ending(), said.empty() ? "" : ":\n", said);
  if (outcome.status == 128 + SIGKILL) tool_failed("{}", failure);
  if (generated_ || outcome.status != 1 || !blames_the_sources(outcome.err + outcome.out))
    throw ToolCrash(failure);
  reject_at(gate, "{}", said);
}

std::string Workspace::run_yosys(const std::string& gate, std::string_view script) const {
  write_file(out() / "script.ys", script);
  try {
    return run_tool(gate, "yosys", {"-q", "-l", "out/yosys.log", "-s", "out/script.ys"});
  } catch (const Rejected&) {
    // A quiet Yosys leaves the front end's diagnostics to its log.
    const std::string log = read_file(out() / "yosys.log");
    const size_t error = log.find("error: ");
    if (error == std::string::npos) throw;
    const std::string diagnostics = log.substr(log.rfind('\n', error) + 1);
    reject_at(gate, "{}",
              excerpt(trim(for_user(diagnostics.substr(0, diagnostics.find("\nBuild failed")))),
                      kMessageBytes));
  }
}

std::string Workspace::product(const std::string& name) const {
  if (!fs::is_regular_file(fs::symlink_status(out() / name)) || fs::is_empty(out() / name)) {
    tool_failed("a tool reported success but did not write {}", name);
  }
  return read_file(out() / name);
}

void Workspace::keep(const std::string& name, const fs::path& folder) const {
  write_file(folder / name, product(name));
  fs::permissions(folder / name, fs::status(out() / name).permissions());
  wait_for_starting_children();
}

std::string Workspace::for_user(std::string text) const {
  text = replace_all(std::move(text), "./" + source(""), source(""));
  for (const auto& [path, bytes] : sources_) {
    text = replace_all(std::move(text), source(path), (shown_folder_ / path).string());
  }
  return text;
}

fs::path sdk_folder() { return fs::canonical(share_folder() / "sdk"); }

fs::path runtime_library(std::string_view kind) {
  fs::path library = runtime_folder() / fmt::format("lib{}_runtime.a", kind);
  if (!fs::exists(library)) tool_failed("the installation is incomplete: no {}", library.string());
  return library;
}

std::string runtime_digest(std::string_view kind) {
  return Sha256().field(read_tree(sdk_folder())).field(read_file(runtime_library(kind))).hex();
}

}  // namespace tandem

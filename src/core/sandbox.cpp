#include "core/sandbox.h"

#include "core/error.h"
#include "core/installation.h"
#include "core/text.h"

namespace tandem {
namespace {

constexpr size_t kScratchBytes = size_t{1} << 30;
constexpr size_t kFullDiskBytes = size_t{32} << 20;

/// A child has no terminal, so --new-session would only take the sandbox out of its process group.
Invocation under_bubblewrap(Invocation invocation, const Mounts& mounts) {
  std::vector<std::string> argv{tool("bwrap"), "--unshare-all", "--die-with-parent"};
  argv.insert(argv.end(), {"--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"});
  argv.insert(argv.end(), {"--size", std::to_string(kScratchBytes), "--tmpfs", "/tmp"});
  const auto mount = [&](const char* how, const fs::path& folder) {
    const std::string path = fs::absolute(folder);
    argv.insert(argv.end(), {how, path, path});
  };
  for (const char* system : {"/usr/bin", "/usr/lib", "/usr/lib64", "/bin", "/lib", "/lib64"}) {
    mount("--ro-bind-try", system);
  }
  mount("--ro-bind", toolchain_prefix());
  if (!invocation.folder.empty()) mount("--ro-bind", invocation.folder);
  for (const fs::path& folder : mounts.readable) mount("--ro-bind", folder);
  for (const fs::path& folder : mounts.writable) mount("--bind", folder);
  const fs::path start = invocation.folder.empty() ? "/tmp" : fs::absolute(invocation.folder);
  // The root and /dev are unbounded memory file systems until they are made read-only.
  argv.insert(argv.end(), {"--remount-ro", "/dev", "--remount-ro", "/", "--chdir", start, "--"});
  invocation.argv.insert(invocation.argv.begin(), argv.begin(), argv.end());
  return invocation;
}

}  // namespace

const std::optional<std::string>& sandbox_problem() {
  static const auto problem = []() -> std::optional<std::string> {
    const Outcome trial = run(under_bubblewrap({.argv = {"/bin/sh", "-c", ":"}}, {}));
    if (trial.ok()) return std::nullopt;
    return trial.err.empty() ? "bwrap " + trial.ending() : std::string(trim(trial.err));
  }();
  return problem;
}

void require_sandbox(std::string_view what) {
  if (const auto& problem = sandbox_problem()) {
    tool_failed("{} needs the sandbox, which this system does not allow ({}); run `tandem doctor`",
                what, *problem);
  }
}

Invocation sandboxed(Invocation invocation, const Mounts& mounts) {
  invocation.environment.insert({{"PATH", (toolchain_prefix() / "bin").string() + ":/usr/bin:/bin"},
                                 {"HOME", "/tmp"},
                                 {"LC_ALL", "C"}});
  return sandbox_problem() ? invocation : under_bubblewrap(std::move(invocation), mounts);
}

void require_disk_space(const fs::path& folder) {
  if (fs::space(folder).available < kFullDiskBytes) {
    tool_failed("the disk that holds {} is full", folder.string());
  }
}

}  // namespace tandem

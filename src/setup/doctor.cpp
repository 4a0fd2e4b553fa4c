#include "setup/doctor.h"

#include <fstream>

#include "accelerator/workspace.h"
#include "core/error.h"
#include "core/installation.h"
#include "core/json.h"
#include "core/sandbox.h"
#include "core/text.h"
#include "model/onnx_library.h"
#include "search/environment.h"

namespace tandem {
namespace {

constexpr const char* kReinstall = "install Tandem again, or in a checkout run ./tandem";

/// `trial` returns the detail, or throws.
Finding attempt(std::string name, std::string fix, const std::function<std::string()>& trial) {
  try {
    std::string detail = trial();
    return {.name = std::move(name), .detail = std::move(detail)};
  } catch (const std::runtime_error& error) {
    return {std::move(name), false, replace_all(error.what(), "; run `tandem doctor`", ""),
            std::move(fix)};
  }
}

/// The first line that a program of the toolchain prints.
std::string first_line(std::string_view program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), tool(program));
  const Outcome outcome = run({.argv = std::move(arguments), .limits = {.wall_seconds = 60}});
  if (!outcome.ok()) tool_failed("{} {}: {}", program, outcome.ending(), trim(outcome.err));
  return std::string(trim(outcome.out.substr(0, outcome.out.find('\n'))));
}

Finding toolchain_program(std::string_view program, std::string_view package) {
  const std::string fix = fmt::format(
      "install {} from conda-forge into the environment that Tandem was built in", package);
  return attempt(std::string(program), fix, [&] {
    const std::string line = first_line(program, {"--version"});
    return line.substr(0, line.find(" (git"));
  });
}

bool kernel_setting_is(std::string_view name, std::string_view value) {
  std::string found;
  std::ifstream("/proc/sys/" + replace_all(std::string(name), ".", "/")) >> found;
  return found == value;
}

std::string sandbox_fix() {
  std::string how =
      "allow unprivileged user namespaces; a container needs options such as Docker's "
      "--security-opt seccomp=unconfined --security-opt apparmor=unconfined "
      "--security-opt systempaths=unconfined";
  if (kernel_setting_is("kernel.apparmor_restrict_unprivileged_userns", "1")) {
    how =
        "AppArmor forbids user namespaces; as root, give this bwrap a profile with the rule "
        "`userns,` or run `sysctl kernel.apparmor_restrict_unprivileged_userns=0`";
  } else if (kernel_setting_is("kernel.unprivileged_userns_clone", "0")) {
    how = "to allow user namespaces, run `sysctl kernel.unprivileged_userns_clone=1` as root";
  } else if (kernel_setting_is("user.max_user_namespaces", "0")) {
    how = "to allow user namespaces, run `sysctl user.max_user_namespaces=15000` as root";
  }
  return how +
         ". Until then your own designs and the knob search run without a sandbox, and "
         "agents, diffs and generators are refused";
}

std::string try_sandbox() {
  if (const auto& problem = sandbox_problem()) tool_failed("{}", *problem);
  return "bubblewrap can make its namespaces";
}

std::string try_data() {
  for (const char* kind : {"encoder", "reference", "simulator"}) (void)runtime_digest(kind);
  (void)read_file(share_folder() / "designs/minimal/design.toml");
  return install_prefix().string();
}

std::string try_cache() {
  const ScratchFolder scratch;
  require_disk_space(scratch.path());
  return fmt::format("{}, with {} MiB free", cache_root().string(),
                     with_commas(fs::space(scratch.path()).available >> 20));
}

Finding on_path(const std::string& program, std::string fix) {
  if (const auto file = search::find_on_path(program)) return {program, true, *file, "", true};
  return {program, false, "not on PATH", std::move(fix), true};
}

}  // namespace

std::vector<Finding> examine_installation() {
  const auto try_onnx = [] {
    (void)model::onnx_library();
    return "the reader loads";
  };
  return {
      attempt("installation", kReinstall, try_data),
      toolchain_program("g++", "gxx"),
      toolchain_program("yosys", "yosys"),
      toolchain_program("verilator_bin", "verilator"),
      toolchain_program("bwrap", "bubblewrap"),
      toolchain_program("git", "git"),
      attempt("sandbox", sandbox_fix(), try_sandbox),
      attempt("onnx", kReinstall, try_onnx),
      attempt("cache", "set TANDEM_CACHE to a folder that you can write and that has room",
              try_cache),
      on_path("claude", "for --agent claude: npm install --global @anthropic-ai/claude-code"),
      on_path("codex", "for --agent codex: npm install --global @openai/codex"),
      on_path("opencode", "for --agent opencode: npm install --global opencode-ai"),
      on_path("ray", "for --ray: install ray-core from conda-forge"),
  };
}

}  // namespace tandem

#include "core/installation.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "core/error.h"
#include "core/text.h"

namespace tandem {

std::string_view version() { return TANDEM_VERSION; }

const fs::path& install_prefix() {
  static const fs::path prefix = [] {
    Dl_info library{};
    dladdr(reinterpret_cast<const void*>(&version), &library);
    return fs::canonical(library.dli_fname).parent_path().parent_path();
  }();
  return prefix;
}

fs::path share_folder() { return install_prefix() / "share/tandem"; }

const fs::path& toolchain_prefix() {
  static const fs::path prefix = [] {
    const fs::path record = share_folder() / "toolchain";
    if (!fs::exists(record)) tool_failed("the installation is incomplete: no {}", record.string());
    return fs::path(trim(read_file(record)));
  }();
  return prefix;
}

fs::path tool(std::string_view name) {
  fs::path program = toolchain_prefix() / "bin" / name;
  if (access(program.c_str(), X_OK) != 0) {
    tool_failed("{} is missing from {}; run `tandem doctor`", name, toolchain_prefix().string());
  }
  return program;
}

// Conda's own records give exact builds without starting a process: NAME-VERSION-BUILD.json.
const std::map<std::string, std::string>& tool_versions() {
  static const auto versions = [] {
    std::map<std::string, std::string> found{{"tandem", std::string(version())}};
    const std::map<std::string, std::string> tools{
        {"yosys-", "yosys"}, {"verilator-", "verilator"}, {"gxx-", "g++"}};
    std::error_code absent;
    for (const auto& record : fs::directory_iterator(toolchain_prefix() / "conda-meta", absent)) {
      const std::string package = record.path().stem().string();
      for (const auto& [prefix, name] : tools) {
        if (package.starts_with(prefix)) found[name] = package.substr(prefix.size());
      }
    }
    return found;
  }();
  return versions;
}

fs::path find_design(const std::string& design) {
  if (fs::exists(fs::path(design) / "design.toml")) return design;
  std::vector<std::string> shipped;
  for (const auto& folder : fs::directory_iterator(share_folder() / "designs")) {
    if (!fs::exists(folder.path() / "design.toml")) continue;
    shipped.push_back(folder.path().filename().string());
    if (shipped.back() == design) return fs::canonical(folder.path());
  }
  std::ranges::sort(shipped);
  bad_input("'{}' is neither a folder with a design.toml nor a shipped design; {}", design,
            suggest(design, shipped));
}

}  // namespace tandem

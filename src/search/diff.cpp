#include "search/diff.h"

#include "core/cache.h"
#include "core/error.h"
#include "core/installation.h"
#include "core/sandbox.h"
#include "core/text.h"

namespace tandem::search {
namespace {

Outcome git(const fs::path& folder, std::vector<std::string> arguments,
            std::string_view input = {}) {
  arguments.insert(arguments.begin(), tool("git"));
  const Invocation invocation{
      .argv = std::move(arguments),
      .folder = folder,
      .environment = {{"GIT_CONFIG_NOSYSTEM", "1"},
                      {"GIT_CONFIG_GLOBAL", "/dev/null"},
                      {"GIT_CEILING_DIRECTORIES", folder.parent_path()}},
      .limits = {
          .cpu_seconds = 60, .file_bytes = kMaxTreeBytes, .output_bytes = 4 * kMaxTreeBytes}};
  return run(sandboxed(invocation, {.writable = {folder}}), input);
}

/// Undoes what an editor or a mail program does to a whole file: a BOM, CRLF, a lost last newline.
std::string as_git_wrote_it(std::string_view saved) {
  if (saved.starts_with("\xEF\xBB\xBF")) saved.remove_prefix(3);
  std::string diff(saved);
  const size_t header_end = diff.find('\n', diff.find("+++ "));
  if (header_end != std::string::npos && diff[header_end - 1] == '\r') {
    diff = replace_all(std::move(diff), "\r\n", "\n");
  }
  if (!diff.ends_with('\n')) diff += '\n';
  return diff;
}

/// `--numstat -z` prints "ADDED\tREMOVED\tPATH\0" for each file.
std::optional<std::string> path_outside_machine(std::string_view numstat) {
  for (const std::string_view entry : split(numstat, '\0')) {
    const std::string_view path = entry.substr(entry.find('\t', entry.find('\t') + 1) + 1);
    if (!entry.empty() && !(is_plain_path(path) && path.starts_with("machine/"))) {
      return fmt::format(
          "the diff touches '{}'; only plain files under machine/ may change, with paths "
          "such as a/machine/rtl/pe.sv",
          printable(path));
    }
  }
  return std::nullopt;
}

std::optional<std::string> special_mode(std::string_view summary) {
  for (const std::string_view line : split(summary, '\n')) {
    if (line.starts_with(" mode change ") ||
        (line.starts_with(" create mode ") && !line.starts_with(" create mode 100"))) {
      return fmt::format("the diff changes a mode or makes a link ({}); only plain files are taken",
                         printable(trim(line)));
    }
  }
  return std::nullopt;
}

}  // namespace

Changes changes_between(const FileTree& before, const FileTree& after) {
  Changes changes;
  for (const auto& [path, bytes] : before) {
    if (!after.contains(path)) changes[path] = std::nullopt;
  }
  for (const auto& [path, bytes] : after) {
    if (!before.contains(path) || before.at(path) != bytes) changes[path] = bytes;
  }
  return changes;
}

FileTree with_changes(FileTree tree, const Changes& changes) {
  for (const auto& [path, bytes] : changes) {
    if (bytes) {
      tree[path] = *bytes;
    } else {
      tree.erase(path);
    }
  }
  return tree;
}

std::string make_diff(const FileTree& before, const FileTree& after) {
  const Changes changes = changes_between(before, after);
  if (changes.empty()) return {};
  const ScratchFolder scratch;
  for (const auto& [side, tree] : {std::pair{"a", &before}, std::pair{"b", &after}}) {
    fs::create_directory(scratch.path() / side);
    for (const auto& [path, bytes] : changes) {
      if (!tree->contains(path)) continue;
      write_tree(scratch.path() / side / kMachineFolder, {{path, tree->at(path)}});
    }
  }
  Outcome diff = git(scratch.path(),
                     {"diff", "--no-index", "--no-prefix", "--no-renames", "--binary", "a", "b"});
  if (diff.status != 1 || diff.out.empty()) tool_failed("git diff {}: {}", diff.ending(), diff.err);
  return std::move(diff.out);
}

std::expected<FileTree, Rejection> apply_diff(const FileTree& machine, std::string_view diff,
                                              std::string_view source) {
  if (trim(diff).empty()) return machine;
  const ScratchFolder scratch;
  const std::string patch = as_git_wrote_it(diff);
  const auto apply = [&](std::vector<std::string> options) {
    options.insert(options.begin(), {"apply", "--whitespace=nowarn"});
    Outcome outcome = git(scratch.path(), std::move(options), patch);
    if (outcome.ok()) return std::move(outcome.out);
    require_disk_space(scratch.path());
    bad_input("{} is not a unified diff that fits this design: {}", source,
              outcome.err.empty() ? "git " + outcome.ending() : excerpt(trim(outcome.err), 2000));
  };
  // A listing names only where each file ends up; the reverse one names where it came from.
  auto fault =
      path_outside_machine(apply({"--numstat", "-z"}) + apply({"--numstat", "-z", "--reverse"}));
  if (!fault) fault = special_mode(apply({"--summary"}));
  if (fault) return std::unexpected(Rejection{.gate = "policy", .reason = *fault});

  write_tree(scratch.path() / kMachineFolder, machine);
  apply({});
  return subtree(read_tree(scratch.path()), kMachineFolder);
}

}  // namespace tandem::search

#include "search/mcp/file_tools.h"

#include <algorithm>

#include "core/error.h"
#include "core/installation.h"
#include "core/text.h"
#include "search/mcp/schema.h"

namespace tandem::search {
namespace {

constexpr std::string_view kEditable = "machine/";
constexpr size_t kPageBytes = 60'000;
constexpr size_t kMaxPathBytes = 200;

FileTree documents(const WorkingCopy& copy) {
  FileTree all = copy.run().target().documents();
  all["objective.md"] = read_file(share_folder() / "assets/agent/objective.md");
  return all;
}

/// The `path` argument, relative to machine/.
std::string editable_path(const Json& arguments) {
  const std::string path = arguments["path"];
  if (!path.starts_with(kEditable) || !is_plain_path(path) || path.size() > kMaxPathBytes) {
    bad_input(
        "'{}' is refused: only files under machine/ are yours, named as machine/rtl/pe.sv is, with "
        "no '..' or hidden part and in at most {} bytes",
        printable(excerpt(path, kMaxPathBytes)), kMaxPathBytes);
  }
  return path.substr(kEditable.size());
}

std::string& existing(FileTree& files, const std::string& path) {
  if (!files.contains(path)) bad_input("there is no machine/{}; see list_files", path);
  return files[path];
}

/// Refuses what could not be written out as a folder.
void check_tree(const FileTree& files) {
  size_t bytes = 0;
  for (const auto& [path, text] : files) {
    bytes += text.size();
    const auto below = files.lower_bound(path + '/');
    if (below != files.end() && below->first.starts_with(path + '/')) {
      bad_input("machine/{} cannot be both a file and a folder", path);
    }
  }
  if (files.size() > kMaxTreeFiles || bytes > kMaxTreeBytes) {
    bad_input("machine/ may hold {} files and {} MiB", kMaxTreeFiles, kMaxTreeBytes >> 20);
  }
}

/// A tool that changes the copy: all of the change is kept, or none.
auto editing(const WorkingCopy& copy, std::function<void(FileTree&, const Json&)> change) {
  return [copy, change = std::move(change)](const Json& arguments) {
    RunStore& store = copy.run().store();
    Json differing = Json::array();
    store.database().transaction([&] {
      FileTree files = copy.files();
      change(files, arguments);
      check_tree(files);
      store.save_workspace(copy.name, files);
      for (const auto& [path, bytes] : changes_between(store.control_machine(), files)) {
        differing.push_back(fmt::format("{}{}", kEditable, path));
      }
    });
    return Json{{"differs_from_control", differing}};
  };
}

void patch(FileTree& files, const Json& arguments) {
  std::string& text = existing(files, editable_path(arguments));
  const std::string old_text = arguments["old_text"];
  const size_t at = text.find(old_text);
  if (at == std::string::npos) {
    bad_input("old_text is not in the file; read it again and copy it exactly, spaces included");
  }
  if (text.find(old_text, at + 1) != std::string::npos) {
    bad_input("old_text is in the file more than once; add the lines around it");
  }
  text.replace(at, old_text.size(), arguments["new_text"].get<std::string>());
}

std::string page_of(std::string_view text, const Json& arguments) {
  const int64_t offset = arguments.value("offset", int64_t{0});
  if (offset < 0 || offset > std::ssize(text)) bad_input("offset is from 0 to {}", text.size());
  text.remove_prefix(size_t(offset));
  if (text.size() <= kPageBytes) return std::string(text);
  const size_t last_line = text.rfind('\n', kPageBytes);
  const size_t length = last_line == std::string_view::npos ? kPageBytes : last_line + 1;
  return fmt::format("{}[continues at offset {}]", text.substr(0, length), size_t(offset) + length);
}

Json read(const WorkingCopy& copy, const Json& arguments) {
  const std::string path = arguments["path"];
  if (!path.starts_with(kEditable)) {
    if (FileTree frozen = documents(copy); frozen.contains(path)) {
      return page_of(frozen[path], arguments);
    }
  }
  FileTree files = copy.files();
  return page_of(existing(files, editable_path(arguments)), arguments);
}

Json sizes(const FileTree& files) {
  Json listed = Json::object();
  for (const auto& [path, text] : files) listed[path] = text.size();
  return listed;
}

}  // namespace

std::vector<McpTool> file_tools(const WorkingCopy& copy) {
  const ToolArgument path{"path", "string", "As list_files gives it, such as machine/knobs.toml"};
  return {
      {"list_files",
       "List the files of your copy of machine/, which you may change, and the frozen references, "
       "which you may only read. Sizes are in bytes.",
       schema_of({}),
       [copy](const Json&) {
         return Json{{"editable", sizes(under(kMachineFolder, copy.files()))},
                     {"frozen", sizes(documents(copy))}};
       }},
      {"read_file", "Read a file of your copy of machine/, or a frozen reference.",
       schema_of({path, {"offset", "integer", "Where to continue a long file", true}}),
       [copy](const Json& arguments) { return read(copy, arguments); }},
      {"write_file", "Create or replace a file under machine/.",
       schema_of({path, {"content", "string", "The whole file"}}),
       editing(copy,
               [](FileTree& files, const Json& arguments) {
                 files[editable_path(arguments)] = arguments["content"];
               })},
      {"patch_file", "Replace one passage of a file under machine/.",
       schema_of({path,
                  {"old_text", "string", "The exact passage, which must occur once"},
                  {"new_text", "string", "What takes its place"}}),
       editing(copy, patch)},
      {"delete_file", "Delete a file under machine/.", schema_of({path}),
       editing(copy,
               [](FileTree& files, const Json& arguments) {
                 existing(files, editable_path(arguments));
                 files.erase(editable_path(arguments));
               })},
      {"set_knob", "Change a knob's default in machine/knobs.toml.",
       schema_of({{"setting", "string", "KNOB=VALUE"}}),
       editing(copy,
               [](FileTree& files, const Json& arguments) {
                 files = with_settings(files, {arguments["setting"].get<std::string>()});
               })},
      {"restore", "Replace your whole copy with a candidate's machine, to build on it or go back.",
       schema_of({{"id", "integer", "A candidate from history; 0 is the control"}}),
       editing(copy, [copy](FileTree& files, const Json& arguments) {
         files = copy.run().store().machine(arguments["id"]);
       })}};
}

}  // namespace tandem::search

#include "search/export.h"

#include "cli/command.h"
#include "core/error.h"
#include "targets/open_target.h"

namespace tandem::cli {
namespace {

class ExportCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.add("run", run_, "The run's folder").required();
    arguments.add("id", id_, "A candidate; 0 is the control").required();
    arguments.add("-o,--output,--out", folder_, "Where to write; RUN/export/ID by default")
        .shown_as("DIR");
  }

  Exit run(const Output& output) override {
    const FileTree files = export_candidate(search::RunStore(run_), id_, open_target);
    if (folder_.empty()) folder_ = run_ / "export" / std::to_string(id_);
    // Another candidate's RTL, left beside this one's, would be built with it.
    if (fs::exists(folder_) && !std::ranges::includes(files, read_tree(folder_))) {
      bad_input("{} holds other files; name an empty or new folder", folder_.string());
    }
    write_tree(folder_, files);
    Json paths = Json::array();
    for (const auto& [path, bytes] : files) paths.push_back(path);
    output.print({{"folder", folder_.string()}, {"files", paths}},
                 fmt::format("Wrote {} files to {}\n", files.size(), folder_.string()));
    return kDone;
  }

 private:
  fs::path run_, folder_;
  int64_t id_ = 0;
};

const Registration<ExportCommand> export_command({
    .name = "export",
    .summary = "Write a candidate's diff, RTL, programs, clock constraint and tool versions",
    .example = "tandem export runs/tinytpu 3 -o for-the-paper",
});

}  // namespace
}  // namespace tandem::cli

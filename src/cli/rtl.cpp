#include <fmt/format.h>

#include "cli/target_arguments.h"

namespace tandem::cli {
namespace {

class RtlCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    declare_target(arguments, choice_);
    arguments.add("-o,--output", folder_, "The folder to write").required().shown_as("DIR");
  }

  Exit run(const Output& output) override {
    const TargetSpec spec = load_spec(choice_);
    const FileTree files = open_target(spec)->export_files(subtree(spec.files, "machine"));
    write_tree(folder_, files);
    Json names = Json::array();
    for (const auto& [path, bytes] : files) names.push_back(path);
    output.print({{"folder", folder_.string()}, {"files", names}},
                 fmt::format("Wrote {} files to {}\n", files.size(), folder_.string()));
    return kDone;
  }

 private:
  TargetChoice choice_;
  fs::path folder_;
};

const Registration<RtlCommand> rtl_command(
    {.name = "rtl",
     .summary = "Write a design's RTL with its knobs set, its programs and its clock constraint",
     .example = "tandem rtl tinytpu --set AGU_TERMS=4 -o fpga"});

}  // namespace
}  // namespace tandem::cli

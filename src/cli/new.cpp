#include "cli/command.h"
#include "core/error.h"
#include "core/text.h"
#include "setup/new_design.h"

namespace tandem::cli {
namespace {

class NewCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.add("folder", folder_, "The design folder to make").required();
    arguments.add("--from", from_, "The design to copy; minimal unless --rtl is given")
        .shown_as("DESIGN");
    arguments
        .add("--rtl", sources_, "Existing Verilog to build the design around: files or folders")
        .several()
        .shown_as("FILE");
    arguments.add("--top", top_, "The top module of that Verilog").shown_as("MODULE");
  }

  Exit run(const Output& output) override {
    if (sources_.empty() != top_.empty()) bad_input("--rtl FILES and --top MODULE go together");
    if (!sources_.empty() && !from_.empty()) bad_input("give either --from or --rtl, not both");
    const NewDesign design = sources_.empty() ? copy_of_design(from_.empty() ? "minimal" : from_)
                                              : design_around(sources_, top_);
    write_new_design(folder_, design);

    Json files = Json::array();
    for (const auto& [path, bytes] : design.files) files.push_back(path);
    std::string text = fmt::format("Wrote {} files to {}\n", files.size(), folder_.string());
    for (const std::string& statement : design.dropped) {
      text += fmt::format("Evaluation will drop {}\n", statement);
    }
    for (const std::string& path : design.to_fill_in) {
      text += fmt::format("Complete the parts marked FILL IN in {}\n", (folder_ / path).string());
    }
    text += fmt::format("Measure it with: tandem evaluate {}\n", shell_word(folder_.string()));
    output.print({{"folder", folder_.string()},
                  {"files", files},
                  {"fill_in", design.to_fill_in},
                  {"dropped", design.dropped}},
                 text);
    return kDone;
  }

 private:
  fs::path folder_;
  std::string from_;
  std::vector<std::string> sources_;
  std::string top_;
};

const Registration<NewCommand> new_command(
    {.name = "new",
     .summary = "Start a design: a copy of another, or a folder around your own Verilog",
     .example = "tandem new mine --rtl core.v mac.v --top core"});

}  // namespace
}  // namespace tandem::cli

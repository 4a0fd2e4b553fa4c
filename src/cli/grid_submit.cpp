#include "cli/command.h"
#include "cli/grid_draws.h"
#include "report/grid_text.h"

namespace tandem::cli {
namespace {

class GridSubmit : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments
        .add("program", program_, "A program or a plan; {d} in the name gives each draw its own")
        .required();
    draws_.declare(arguments, true);
    arguments.add("-o,--output", folder_, "The entry's folder, which must be new or empty")
        .shown_as("DIR")
        .required();
    arguments.add("--name", name_, "The entry's name in its table row; the folder's by default");
  }

  Exit run(const Output& output) override {
    if (fs::exists(folder_) && !(fs::is_directory(folder_) && fs::is_empty(folder_))) {
      bad_input("{}: an entry needs a new or empty folder, so that nothing is overwritten",
                folder_.string());
    }
    const std::string name =
        name_.empty()
            ? (fs::absolute(folder_) / "").lexically_normal().parent_path().filename().string()
            : name_;
    const learn::Submission entry = learn::prepare_submission({.name = name,
                                                               .program = program_,
                                                               .mnist_folder = draws_.mnist,
                                                               .tier = draws_.tier,
                                                               .draws = draws_.settings()});
    write_tree(folder_, entry.files);
    output.print(learn::to_json(entry), fmt::format("{}Wrote the entry to {}\n",
                                                    submission_text(entry), folder_.string()));
    return kDone;
  }

 private:
  std::string program_;
  DrawArguments draws_;
  fs::path folder_;
  std::string name_;
};

const Registration<GridSubmit> grid_submit_command(
    {.name = "grid submit",
     .summary = "Write a leaderboard entry's evidence to a folder",
     .example =
         "tandem grid submit small60.json.gz --mnist mnist --tier small --seed 20261201 -o entry"});

}  // namespace
}  // namespace tandem::cli

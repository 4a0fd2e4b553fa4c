#include <fmt/format.h>

#include "cli/command.h"
#include "learn/gaussian.h"

namespace tandem::cli {
namespace {

class GridGaussian : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.add("--train-images", settings_.train_images,
                  "How many training images to learn from");
    arguments.add("--group", settings_.group, "How many of them share one update of the classes");
    arguments.add("--tiles", settings_.tiles,
                  "Write a plan that labels on this many tiles; 0 for a serialized program");
    arguments.add("-o,--output", file_, "The learner; gzipped if its name ends in .gz")
        .shown_as("FILE")
        .required();
  }

  Exit run(const Output& output) override {
    grid::plan::write_runnable(file_, learn::gaussian_learner(settings_));
    output.print({{"program", file_.string()}}, fmt::format("Wrote {}\n", file_.string()));
    return kDone;
  }

 private:
  learn::GaussianSettings settings_;
  fs::path file_;
};

const Registration<GridGaussian> grid_gaussian_command(
    {.name = "grid gaussian",
     .summary = "Write Tandem's own low-energy learner for the small tier",
     .example = "tandem grid gaussian --train-images 500 --group 4 --tiles 25 -o learner.json.gz"});

}  // namespace
}  // namespace tandem::cli

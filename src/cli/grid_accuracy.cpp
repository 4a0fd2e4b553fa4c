#include "cli/command.h"
#include "cli/grid_draws.h"
#include "report/grid_text.h"

namespace tandem::cli {
namespace {

class GridAccuracy : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments
        .add("program", program_, "A program or a plan; {d} in the name gives each draw its own")
        .required();
    draws_.declare(arguments, true);
  }

  Exit run(const Output& output) override {
    const learn::Accuracy accuracy = learn::measure_accuracy(
        program_, draws_.mnist, learn::tier_named(draws_.tier), draws_.settings());
    output.print(learn::to_json(accuracy), accuracy_text(accuracy));
    return kDone;
  }

 private:
  std::string program_;
  DrawArguments draws_;
};

const Registration<GridAccuracy> grid_accuracy_command(
    {.name = "grid accuracy",
     .summary = "Run a program or plan on the benchmark's MNIST draws, and count",
     .example = "tandem grid accuracy small60.json.gz --mnist mnist --tier small --seed 20261201"});

}  // namespace
}  // namespace tandem::cli

#include "cli/command.h"
#include "report/plan_text.h"

namespace tandem::cli {
namespace {

class GridVerifyCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.add("plan", plan_, "a plan or a program, as .json or .json.gz").required();
  }

  Exit run(const Output& output) override {
    const grid::plan::Verification verification = grid::plan::verify(grid::Document::read(plan_));
    output.print(to_json(verification), verification_text(verification));
    return verification.objection ? kRejected : kDone;
  }

 private:
  fs::path plan_;
};

const Registration<GridVerifyCommand> grid_verify_command(
    {.name = "grid verify",
     .summary = "Confirm a plan's score by replaying each distinct phase wire by wire",
     .example = "tandem grid verify mlp.plan.json"});

}  // namespace
}  // namespace tandem::cli

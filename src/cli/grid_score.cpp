#include "cli/command.h"
#include "grid/score_file.h"
#include "report/grid_page.h"
#include "report/grid_text.h"

namespace tandem::cli {
namespace {

class GridScore : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.add("program", program_, "A program or a plan, as .json or .json.gz").required();
    arguments
        .add("-o,--output", folder_,
             "Write the full score, with its hashes, to DIR/grid-score.json")
        .shown_as("DIR");
    arguments.add("--report", page_, "Write an HTML page of where the energy goes")
        .shown_as("FILE");
  }

  Exit run(const Output& output) override {
    const grid::ScoredFile scored = grid::score_file(program_);
    const Json object =
        folder_.empty() ? grid::to_json(scored.score) : grid::full_score_json(scored);
    if (!folder_.empty()) write_file(folder_ / grid::kScoreFile, to_text(object, true) + '\n');
    if (!page_.empty()) write_grid_report(page_, program_, scored.score);
    output.print(object, score_text(scored.score));
    return kDone;
  }

 private:
  fs::path program_;
  fs::path folder_;
  fs::path page_;
};

const Registration<GridScore> grid_score_command(
    {.name = "grid score",
     .summary = "Validate a program or plan, and print its exact energy and time",
     .example = "tandem grid score program.json.gz --output results"});

}  // namespace
}  // namespace tandem::cli

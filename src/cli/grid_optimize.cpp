#include <cmath>

#include "cli/command.h"
#include "core/text.h"
#include "report/grid_page.h"
#include "report/plan_text.h"

namespace tandem::cli {
namespace {

namespace plan = grid::plan;

/// Takes an energy as Tandem prints it, with commas, or as people write it: 3.04e11.
Uint128 parse_energy(const std::string& text) {
  const std::string plain = replace_all(std::string(trim(text)), ",", "");
  const auto groups = split(text, ',');
  const bool grouped = std::all_of(groups.begin() + 1, groups.end(),
                                   [](std::string_view group) { return trim(group).size() == 3; });
  if (const auto exact = parse_number<uint64_t>(plain); exact && grouped) return *exact;
  const auto rounded = parse_number<long double>(text);
  if (!rounded || !std::isfinite(*rounded) || *rounded < 0) {
    bad_input("--max-energy: {:?} is not an energy in fJ, such as 304000000000 or 3.04e11", text);
  }
  return static_cast<Uint128>(std::min(*rounded, 1e38L));
}

class GridOptimizeCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.add("program", program_, "a program or a plan, as .json or .json.gz").required();
    arguments.add("--goal", goal_, "the end of the front to choose").choices({"energy", "time"});
    arguments.add("--max-energy", max_energy_, "choose nothing that takes more").shown_as("FJ");
    arguments.flag("--serial", options_.serial,
                   "only place words, and write a program that the benchmark's scorer reads");
    arguments.add("-o,--output", output_, "where to write the choice; gzipped if it ends in .gz")
        .shown_as("FILE");
    arguments.add("--report", page_, "write an HTML page of the front and the choice")
        .shown_as("FILE");
  }

  Exit run(const Output& output) override {
    options_.goal = goal_ == "time" ? plan::Goal::time : plan::Goal::energy;
    if (!max_energy_.empty()) options_.max_energy_fj = parse_energy(max_energy_);
    const plan::Optimized optimized =
        plan::optimize(plan::read_scored(grid::Document::read(program_)), options_);
    Json object = to_json(optimized);
    std::string text = front_text(optimized);
    if (optimized.best && !output_.empty()) {
      plan::write_runnable(output_, optimized.best->runnable);
      text += fmt::format("\nWrote {}: {} mJ, {} ms.\n", output_.string(),
                          grid::in_millijoules(optimized.best->score.cost),
                          grid::in_milliseconds(optimized.best->score.cost));
    }
    if (!page_.empty()) write_grid_report(page_, program_, optimized);
    if (!optimized.best) {
      const std::string reason =
          fmt::format("nothing was found within {} fJ{}", with_commas(*options_.max_energy_fj),
                      options_.goal == plan::Goal::time ? " that is as fast as the source" : "");
      object["reason"] = reason;
      output.print(object, fmt::format("{}\nNo file was written: {}.\n", text, reason));
      return kRejected;
    }
    output.print(object, text);
    return kDone;
  }

 private:
  fs::path program_;
  fs::path output_;
  fs::path page_;
  std::string goal_ = "energy";
  std::string max_energy_;
  plan::OptimizeOptions options_;
};

const Registration<GridOptimizeCommand> grid_optimize_command(
    {.name = "grid optimize",
     .summary = "Place and parallelise a grid program: the same output for less energy or time",
     .example = "tandem grid optimize mlp.json --goal time -o mlp.plan.json"});

}  // namespace
}  // namespace tandem::cli

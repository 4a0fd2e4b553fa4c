#include "search/search.h"

#include <fmt/format.h>

#include "cli/target_arguments.h"
#include "core/text.h"
#include "report/search_text.h"
#include "search/summary.h"

namespace tandem::cli {
namespace {

using namespace search;

class SearchCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    declare_measured_target(arguments, choice_);
    arguments.add("--out", options_.out, "The run's folder, runs/NAME by default; it is resumed")
        .shown_as("RUN");
    arguments.add("--iterations", options_.iterations, "Candidates in all; 12 by default")
        .range(0, 1e9);
    arguments.add("--workers", options_.workers, "Evaluations at once").range(1, kMaxWorkers);
    arguments.add("--seed", options_.seed, "Of proposals and operands; 1 by default");
    arguments.add("--hours", options_.hours, "Start no new work after this long").range(0, 1e5);
    arguments.add("--limit", options_.limits, "The most that the best may use, as dsp=16; repeats")
        .shown_as("COST=N");
  }

  Exit run(const Output& output) override {
    const TargetSpec spec = load_spec(choice_);
    const SearchResult result = run_search(spec, open_target(spec), options_);
    const RunStore store(result.folder);
    const Standings standings = read_standings(store);
    Json json = output.wants_json() ? run_json(store, standings) : Json();
    json["ending"] = to_string(result.ending);
    output.print(json, standings_text(standings) + closing(store, standings, result.ending));
    return result.ending == Ending::control_rejected ? kRejected : kDone;
  }

 private:
  [[nodiscard]] std::string closing(const RunStore& store, const Standings& standings,
                                    Ending ending) const {
    if (ending == Ending::control_rejected) {
      return store.evaluation(kControlId)->rejection->reason + "\nNothing was searched.\n";
    }
    std::string text;
    if (ending != Ending::done) text = fmt::format("The search ended: {}.\n", to_string(ending));
    if (standings.best) {
      text += fmt::format("Confirm it: tandem accept {} --diff {}\n", shell_word(choice_.design),
                          shell_word((store.folder() / "best.diff").string()));
    }
    return text;
  }

  TargetChoice choice_;
  SearchOptions options_;
};

const Registration<SearchCommand> registration({
    .name = "search",
    .summary = "Try other machines, and sort them into wins, trades and regressions",
    .example = "tandem search tinytpu --iterations 24 --limit dsp=16",
});

}  // namespace
}  // namespace tandem::cli

#include "search/search.h"

#include <fmt/format.h>

#include "cli/search_arguments.h"
#include "core/text.h"
#include "report/run_page.h"
#include "report/search_text.h"
#include "search/summary.h"

namespace tandem::cli {
namespace {

using namespace search;

/// The arguments that give another command the same control and workloads.
std::string as_arguments(const TargetChoice& choice) {
  std::string words = shell_word(choice.design);
  const auto add = [&](std::string_view option, const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      if (!value.empty()) words += fmt::format(" {} {}", option, shell_word(value));
    }
  };
  add("--shape", choice.shapes);
  add("--workload", {choice.workload});
  add("--dim", choice.dims);
  add("--set", choice.settings);
  add("--select", {choice.select});
  add("--mnist", {choice.mnist});
  return words;
}

class SearchCommand : public Command {
 public:
  void declare(Arguments& arguments) override { declare_search(arguments, choice_, options_); }

  Exit run(const Output& output) override {
    const TargetSpec spec = load_spec(choice_);
    const SearchResult result = run_search(spec, open_target(spec), options_);
    const RunStore store(result.folder);
    const Standings standings = read_standings(store);
    Json json = output.wants_json() ? run_json(store, standings) : Json();
    const std::string page = write_run_report(store, standings);
    json["report"] = page;
    json["ending"] = to_string(result.ending);
    output.print(json, standings_text(standings) + spend_text(store) +
                           closing(store, standings, result.ending) +
                           fmt::format("Report: {}\n", page));
    if (result.ending == Ending::agents_failed || result.ending == Ending::tools_failed) {
      return kToolFailed;
    }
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
      text += fmt::format("Confirm it: tandem accept {} --diff {}\n", as_arguments(choice_),
                          shell_word((store.folder() / "best.diff").string()));
    }
    return text;
  }

  TargetChoice choice_;
  SearchOptions options_;
};

const Registration<SearchCommand> search_command({
    .name = "search",
    .summary = "Try other machines, and sort them into wins, trades and regressions",
    .example = "tandem search tinytpu --iterations 24 --limit dsp=16",
});

}  // namespace
}  // namespace tandem::cli

#include <fmt/format.h>

#include "cli/command.h"
#include "report/search_text.h"
#include "search/summary.h"

namespace tandem::cli {
namespace {

class StatusCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.add("run", folder_, "The run's folder").required();
  }

  Exit run(const Output& output) override {
    const search::RunStore store(folder_);
    const search::Standings standings = read_standings(store);
    const Json status = status_json(store, standings);
    output.print(
        status, fmt::format("A search of {} is {}, with {} pending.\n\n{}{}", standings.info.design,
                            status["running"] == true ? "running" : "not running",
                            to_text(status["counts"]["pending"]), standings_text(standings),
                            spend_text(store)));
    return kDone;
  }

 private:
  fs::path folder_;
};

const Registration<StatusCommand> status_command({
    .name = "status",
    .summary = "Show where a run stands, also while it is running",
    .example = "tandem status runs/tinytpu",
});

}  // namespace
}  // namespace tandem::cli

#include "cli/command.h"
#include "report/run_page.h"

namespace tandem::cli {
namespace {

class ReportCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.add("run", folder_, "The run's folder").required();
  }

  Exit run(const Output& output) override {
    const search::RunStore store(folder_);
    const std::string page = write_run_report(store, read_standings(store));
    output.print({{"report", page}}, fmt::format("Wrote {}\n", page));
    return kDone;
  }

 private:
  fs::path folder_;
};

const Registration<ReportCommand> report_command({
    .name = "report",
    .summary = "Write RUN/report.html, which opens offline, and RUN/results.csv",
    .example = "tandem report runs/tinytpu",
});

}  // namespace
}  // namespace tandem::cli

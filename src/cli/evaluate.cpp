#include "targets/evaluate.h"

#include "cli/target_arguments.h"
#include "report/evaluation_text.h"

namespace tandem::cli {
namespace {

class EvaluateCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    declare_measured_target(arguments, choice_);
    arguments
        .add("--candidate", request_.candidate, "A folder that stands in for the design's machine/")
        .shown_as("DIR");
    arguments.flag("--compare", request_.compare,
                   "Also measure the design as it is on disk, and give a verdict");
    arguments.flag("--no-cache", no_cache_, "Build everything afresh");
    arguments.flag("--replay", request_.replay,
                   "Also replay the timed runs on the synthesised cells, as accept does");
    arguments.add("--seed", request_.seed, "Seeds operands, power-up state and memory stalls");
    arguments
        .add("--waves", request_.waves,
             "Write the failing run's waveform, or else the last timed run's, as VCD")
        .shown_as("FILE");
  }

  Exit run(const Output& output) override {
    request_.use_cache = !no_cache_;
    const Json report = evaluate_design(choice_, request_);
    output.print(report, evaluation_text(report));
    return report["status"] == "rejected" ? kRejected : kDone;
  }

 private:
  TargetChoice choice_;
  EvaluateRequest request_;
  bool no_cache_ = false;
};

const Registration<EvaluateCommand> evaluate_command(
    {.name = "evaluate",
     .summary = "Put one machine through every gate, then measure it",
     .example = "tandem evaluate tinytpu --set AGU_TERMS=4 --compare"});

}  // namespace
}  // namespace tandem::cli

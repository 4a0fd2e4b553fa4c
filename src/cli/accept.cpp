#include "search/accept.h"

#include "cli/target_arguments.h"
#include "core/installation.h"
#include "report/evaluation_text.h"
#include "report/search_text.h"

namespace tandem::cli {
namespace {

class AcceptCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    declare_measured_target(arguments, choice_);
    arguments.add("--diff", options_.diff, "A unified diff, with paths such as a/machine/rtl/pe.sv")
        .shown_as("FILE")
        .required();
    arguments.add("--out", options_.out, "Keep the evidence in this folder").shown_as("DIR");
    arguments.flag("--apply", apply_, "Write a win or a trade to the design");
  }

  Exit run(const Output& output) override {
    const TargetSpec spec = load_spec(choice_);
    if (apply_) options_.apply_to = find_design(choice_.design);
    const Json report = accept_diff(spec, *open_target(spec), options_);
    std::string text = evaluation_text(report);
    if (report.contains("compared")) text += '\n' + comparison_text(report["compared"]);
    if (apply_) {
      text += report["applied"] == true ? "Applied to " + options_.apply_to.string() + ".\n"
                                        : "Not applied: only a win or a trade is.\n";
    }
    output.print(report, text);
    return report["status"] == "measured" ? kDone : kRejected;
  }

 private:
  TargetChoice choice_;
  search::AcceptOptions options_;
  bool apply_ = false;
};

const Registration<AcceptCommand> accept_command({
    .name = "accept",
    .summary = "Measure a diff and the control from nothing, and give the verdict",
    .example = "tandem accept tinytpu --diff runs/tinytpu/best.diff --out evidence",
});

}  // namespace
}  // namespace tandem::cli

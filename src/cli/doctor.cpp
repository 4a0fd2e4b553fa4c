#include "setup/doctor.h"

#include <fmt/format.h>

#include "cli/command.h"
#include "core/installation.h"

namespace tandem::cli {
namespace {

class DoctorCommand final : public Command {
 public:
  void declare(Arguments& /*arguments*/) override {}

  Exit run(const Output& output) override {
    Json checks = Json::array();
    std::string text = fmt::format("Tandem {}\n", version());
    bool healthy = true;
    for (const Finding& finding : examine_installation()) {
      healthy = healthy && (finding.works || finding.optional);
      const char* state = finding.works ? "ok" : finding.optional ? "absent" : "FAILED";
      text += fmt::format("  {:<8}{:<15}{}\n", state, finding.name, finding.detail);
      if (!finding.works) text += fmt::format("{:25}{}\n", "", finding.fix);
      checks.push_back({{"name", finding.name},
                        {"ok", finding.works},
                        {"optional", finding.optional},
                        {"detail", finding.detail},
                        {"fix", finding.fix}});
    }
    output.print({{"ok", healthy}, {"version", version()}, {"checks", checks}}, text);
    return healthy ? kDone : kToolFailed;
  }
};

const Registration<DoctorCommand> doctor_command(
    {.name = "doctor",
     .summary = "Check the installation, and say how to fix what is missing",
     .example = "tandem doctor"});

}  // namespace
}  // namespace tandem::cli

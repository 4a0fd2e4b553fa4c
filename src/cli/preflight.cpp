#include "search/preflight.h"

#include "cli/search_arguments.h"
#include "report/table.h"

namespace tandem::cli {
namespace {

class PreflightCommand : public Command {
 public:
  void declare(Arguments& arguments) override { declare_search(arguments, choice_, options_); }

  Exit run(const Output& output) override {
    constexpr std::array kExits{kDone, kRejected, kBadInput, kToolFailed};
    const TargetSpec spec = load_spec(choice_);
    Exit exit = kDone;
    Json checks = Json::array();
    Table table({"check", "result", "detail"});
    for (const auto& [name, result, detail] : preflight(spec, *open_target(spec), options_)) {
      const bool ok = result == search::Check::Result::passed;
      checks.push_back({{"name", name}, {"ok", ok}, {"detail", detail}});
      table.add({name, ok ? "ok" : "FAILED", detail});
      exit = std::max(exit, kExits.at(size_t(result)));
    }
    output.print(
        {{"ready", exit == kDone}, {"checks", checks}},
        table.text() + (exit == kDone ? "Ready." : "Not ready.") + " Nothing was spent.\n");
    return exit;
  }

 private:
  TargetChoice choice_;
  search::SearchOptions options_;
};

const Registration<PreflightCommand> preflight_command({
    .name = "preflight",
    .summary = "Check all that a search with the same options needs, and spend nothing",
    .example = "tandem preflight tinytpu --agent claude --budget-usd 15",
});

}  // namespace
}  // namespace tandem::cli

#include "targets/map.h"

#include "cli/target_arguments.h"
#include "report/evaluation_text.h"

namespace tandem::cli {
namespace {

class MapCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    declare_target(arguments, choice_);
    arguments.add("--candidate", candidate_, "A folder that stands in for the design's machine/")
        .shown_as("DIR");
    arguments.flag("--list", list_, "Show every nest and its fate");
  }

  Exit run(const Output& output) override {
    const Json result = map_design(choice_, candidate_, list_);
    output.print(result, output.wants_json() ? "" : mapping_text(result));
    return result["status"] == "rejected" ? kRejected : kDone;
  }

 private:
  TargetChoice choice_;
  fs::path candidate_;
  bool list_ = false;
};

const Registration<MapCommand> map_command(
    {.name = "map",
     .summary = "Offer every loop nest to a design's encoder and count its refusals by cause",
     .example = "tandem map tinytpu --shape 16x16x16 --set AGU_TERMS=4"});

}  // namespace
}  // namespace tandem::cli

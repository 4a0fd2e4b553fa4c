#include "cli/target_arguments.h"
#include "search/mcp/workbench.h"

namespace tandem::cli {
namespace {

class McpCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    declare_measured_target(arguments, choice_);
    arguments.add("--out", out_, "The run that takes the candidates; runs/NAME by default")
        .shown_as("RUN");
    arguments.add("--copy", copy_, "The name of the private copy of machine/").shown_as("NAME");
  }

  Exit run(const Output& /*output*/) override {
    const TargetSpec spec = load_spec(choice_);
    search::serve_stdio(spec, open_target(spec), out_, copy_);
    return kDone;
  }

 private:
  TargetChoice choice_;
  fs::path out_;
  std::string copy_ = "mcp";
};

const Registration<McpCommand> mcp_command({
    .name = "mcp",
    .summary = "Serve an agent's tools over stdio, by the Model Context Protocol",
    .example = "tandem mcp tinytpu --out runs/by-hand",
});

}  // namespace
}  // namespace tandem::cli

#include "cli/command.h"
#include "search/channel.h"

namespace tandem::cli {
namespace {

class RelayCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.add("socket", socket_, "Where a search serves its tools").required();
  }

  Exit run(const Output& /*output*/) override {
    search::relay_stdio(socket_);
    return kDone;
  }

 private:
  fs::path socket_;
};

const Registration<RelayCommand> relay_command({
    .name = "relay",
    .summary = "Join an agent's stdio to the tools that its search serves",
    .example = "tandem relay /tmp/tools",
    .hidden = true,
});

}  // namespace
}  // namespace tandem::cli

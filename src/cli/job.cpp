#include <sys/prctl.h>

#include <csignal>

#include "cli/command.h"
#include "search/channel.h"
#include "search/cluster/jobs.h"
#include "targets/open_target.h"

namespace tandem::cli {
namespace {

class JobCommand : public Command {
 public:
  void declare(Arguments& /*arguments*/) override {}

  Exit run(const Output& /*output*/) override {
    // When a search stops, Ray kills only its own worker.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    search::Channel stdio;
    stdio.write(search::do_job(stdio.read_all(), open_target));
    return kDone;
  }
};

const Registration<JobCommand> job_command({
    .name = "job",
    .summary = "Do one job of a search on a cluster, from stdin to stdout",
    .example = "tandem job < job.cbor",
    .hidden = true,
});

}  // namespace
}  // namespace tandem::cli

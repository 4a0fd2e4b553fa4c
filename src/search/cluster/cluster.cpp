#include "search/cluster/cluster.h"

#include "core/error.h"
#include "core/installation.h"
#include "core/progress.h"
#include "search/channel.h"
#include "search/cluster/jobs.h"
#include "search/environment.h"

namespace tandem::search {
namespace {

constexpr const char* kSocket = "jobs";
constexpr double kSecondsToConnect = 90;
constexpr size_t kMaxHeaderBytes = size_t{1} << 20;

/// A driver must have the cluster's own Python and Ray, which Tandem's toolchain need not.
fs::path ray_python() {
  const auto ray = find_on_path("ray");
  if (!ray) tool_failed("--ray needs the cluster's `ray` command on PATH; see docs/clusters.md");
  const fs::path beside = fs::canonical(*ray).parent_path() / "python3";
  return fs::exists(beside) ? beside : find_on_path("python3").value_or(beside);
}

Invocation driver_invocation(const std::string& address, const fs::path& folder) {
  Invocation invocation{.argv = {ray_python(), "-B", share_folder() / "assets/ray_driver.py",
                                 address, kSocket, install_prefix() / "bin/tandem"},
                        .folder = folder,
                        .environment = user_environment(),
                        .limits = {.wall_seconds = kSecondsToConnect}};
  invocation.environment.try_emplace("RAY_USAGE_STATS_ENABLED", "0");
  return invocation;
}

}  // namespace

Cluster::Cluster(const std::string& address)
    : driver_(driver_invocation(address, scratch_.path())) {
  const Progress progress("connecting to Ray");
  while (const auto line = driver_.receive_line()) {
    if (*line == "ready") return;
  }
  tool_failed("cannot use the Ray cluster at {}: its driver {}", address,
              last_gasp(driver_.finish()));
}

std::expected<std::string, std::string> Cluster::submit(std::string_view kind,
                                                        std::string_view job) const {
  Channel channel(connect_to(scratch_.path() / kSocket));
  channel.write(fmt::format("{}\n{}", kind, job));
  channel.end_writing();
  while (const auto line = channel.read_line(kMaxHeaderBytes)) {
    const Json header = parse_json(*line, "Ray's driver");
    const std::string message = header["message"];
    if (header["status"] == "done") return channel.read_all();
    if (header["status"] == "failed") return std::unexpected(message);
    if (header["status"] == "impossible") throw ToolError(message);
    announce(message);
  }
  tool_failed("Ray's driver has ended; is the cluster's head still running?");
}

Evaluation Cluster::evaluate(const TargetSpec& spec, uint64_t seed, const FileTree& machine) const {
  const auto answer = submit("evaluate", evaluation_job(spec, seed, machine));
  if (!answer) throw ToolError(answer.error());
  return read_evaluation_answer(*answer);
}

void Cluster::check_agent(const Agent& agent) const {
  if (const auto answer = submit("agent", agent_check_job(agent)); !answer) {
    throw ToolError(answer.error());
  }
}

TurnResult Cluster::take_turn(Run& run, const Turn& turn) const {
  const auto answer = submit("agent", turn_job(run.store(), turn));
  if (!answer) return {.outcome = kFailed, .note = answer.error()};
  TurnResult result = read_turn_answer(*answer, run.store(), turn);
  // It was that node's work that was interrupted, not this search.
  if (result.outcome == kInterrupted) result.outcome = kFailed;
  return result;
}

}  // namespace tandem::search

#include "search/search.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>

#include "core/error.h"
#include "core/progress.h"
#include "search/agents/turn.h"
#include "search/cluster/cluster.h"
#include "search/knobs/knob_search.h"
#include "search/standings.h"

namespace tandem::search {
namespace {

constexpr const char* kLockFile = "search.lock";

/// The kernel drops this lock when its process ends, and it can be tested without being taken.
Descriptor lock_run(const fs::path& folder) {
  Descriptor file(open((folder / kLockFile).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  struct flock whole{.l_type = F_WRLCK};
  if (!file) bad_input("cannot write in {}", folder.string());
  if (fcntl(file.get(), F_OFD_SETLK, &whole) != 0) {
    bad_input("a search is already running in {0}; `tandem status {0}` shows it", folder.string());
  }
  return file;
}

size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? size_t(CPU_COUNT(&cores)) : 1;
}

/// Each worker holds a few files open, and the usual soft limit is 1,024.
void allow_many_open_files() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 16 * kMaxWorkers));
  setrlimit(RLIMIT_NOFILE, &files);
}

Ending turn_knobs(Run& run, const SearchOptions& options, const Deadline& deadline) {
  const size_t cores = options.ray.empty() ? usable_cores() : SIZE_MAX;
  const bool exhausted =
      search_knobs(run, options.iterations.value_or(options.hours ? SIZE_MAX : kDefaultKnobTries),
                   options.workers.value_or(std::min(cores, kSeedOnlyWorkers)), deadline);
  if (exhausted) return Ending::out_of_settings;
  return deadline.passed() ? Ending::out_of_time : Ending::done;
}

}  // namespace

SearchResult run_search(const TargetSpec& spec, const SharedTarget& target,
                        const SearchOptions& options) {
  const Deadline deadline(options.hours.transform([](double hours) { return 3600 * hours; }));
  const CostLimits limits = parse_limits(options.limits, target->secondary_names());
  const std::optional<SwarmPlan> swarm = plan_swarm(options);
  allow_many_open_files();
  std::optional<Cluster> cluster;
  if (!options.ray.empty()) cluster.emplace(options.ray);
  if (swarm) cluster ? cluster->check_agent(swarm->agent) : check_agent(swarm->agent);

  if (swarm && swarm->agent.name == "codex" && !swarm->agent.price) {
    announce(
        "codex reports only tokens: without --prices, calls end early and cost their reservation");
  }

  const fs::path folder =
      options.out.empty() ? default_run_folder(spec, *target, options.seed) : options.out;
  Run run(folder, spec, target, options.seed);
  const Descriptor lock = lock_run(folder);
  RunInfo info = run.store().info();
  if (!limits.empty()) info.limits = limits;
  if (swarm) info.budget_usd = swarm->budget.run_usd;
  run.store().update(info);

  TurnTaker turn_taker = take_turn;
  if (cluster) {
    run.evaluate_with(
        [&](const FileTree& machine) { return cluster->evaluate(spec, info.seed, machine); });
    turn_taker = std::bind_front(&Cluster::take_turn, &*cluster);
  }

  const bool resumed = !run.store().candidate(kControlId).pending();
  announce(fmt::format("{} the run in {}", resumed ? "Resuming" : "Starting", folder.string()));
  if (const Progress progress("measuring the control"); !run.measure(kControlId).score) {
    return {.folder = folder, .ending = Ending::control_rejected};
  }
  const Ending ending =
      swarm ? run_swarm(run, *swarm, turn_taker, deadline) : turn_knobs(run, options, deadline);
  write_best_diff(run.store(), read_standings(run.store()).best, folder);
  return {.folder = folder, .ending = ending};
}

bool is_searching(const fs::path& folder) {
  const Descriptor file(open((folder / kLockFile).c_str(), O_RDONLY | O_CLOEXEC));
  struct flock whole{.l_type = F_RDLCK};
  return file && fcntl(file.get(), F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
}

}  // namespace tandem::search

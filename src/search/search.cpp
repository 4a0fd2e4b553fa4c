#include "search/search.h"

#include <fcntl.h>
#include <sched.h>

#include <algorithm>

#include "core/error.h"
#include "core/progress.h"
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

}  // namespace

std::string_view to_string(Ending ending) {
  constexpr std::array kNames{"done", "control rejected", "out of time", "out of settings"};
  return kNames.at(size_t(ending));
}

SearchResult run_search(const TargetSpec& spec, const SharedTarget& target,
                        const SearchOptions& options) {
  const Deadline deadline(options.hours.transform([](double hours) { return 3600 * hours; }));
  const CostLimits limits = parse_limits(options.limits, target->secondary_names());
  const fs::path folder =
      options.out.empty() ? default_run_folder(spec, *target, options.seed) : options.out;
  Run run(folder, spec, target, options.seed);
  const Descriptor lock = lock_run(folder);
  RunInfo info = run.store().info();
  if (!limits.empty()) info.limits = limits;
  run.store().update(info);

  const bool resumed = !run.store().candidate(kControlId).pending();
  announce(fmt::format("{} the run in {}", resumed ? "Resuming" : "Starting", folder.string()));
  if (const Progress progress("measuring the control"); !run.measure(kControlId).score) {
    return {.folder = folder, .ending = Ending::control_rejected};
  }
  const bool exhausted =
      search_knobs(run, options.iterations.value_or(options.hours ? SIZE_MAX : kDefaultKnobTries),
                   options.workers.value_or(std::min(usable_cores(), kSeedOnlyWorkers)), deadline);
  write_best_diff(run.store(), read_standings(run.store()).best, folder);
  if (exhausted) return {.folder = folder, .ending = Ending::out_of_settings};
  return {.folder = folder, .ending = deadline.passed() ? Ending::out_of_time : Ending::done};
}

bool is_searching(const fs::path& folder) {
  const Descriptor file(open((folder / kLockFile).c_str(), O_RDONLY | O_CLOEXEC));
  struct flock whole{.l_type = F_RDLCK};
  return file && fcntl(file.get(), F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
}

}  // namespace tandem::search

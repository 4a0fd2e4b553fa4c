#include "search/run.h"

#include "core/error.h"
#include "core/installation.h"
#include "core/progress.h"
#include "search/standings.h"
#include "search/workers.h"

namespace tandem::search {

Evaluation evaluate_here(const TargetSpec& spec, const Target& target, uint64_t seed,
                         const FileTree& machine) {
  EvaluationOptions options{.seed = seed};
  // A fault in the control is in the user's own files, so messages name those.
  if (machine == subtree(spec.files, kMachineFolder)) {
    options.machine_folder = fs::path(spec.options.value("folder", spec.name)) / kMachineFolder;
    options.is_on_disk = true;
  }
  return target.evaluate(machine, options);
}

RunInfo describe_run(const fs::path& folder, const TargetSpec& spec, const Target& target,
                     std::optional<uint64_t> seed) {
  RunInfo info{.design = spec.name,
               .options = spec.options,
               .tools = tool_versions(),
               .unit = target.primary_unit(),
               .secondary_names = target.secondary_names()};
  if (seed) {
    info.seed = *seed;
  } else if (RunStore::exists(folder)) {
    info.seed = RunStore(folder).info().seed;
  }
  return info;
}

Run::Run(const fs::path& folder, const TargetSpec& spec, SharedTarget target,
         std::optional<uint64_t> seed)
    : target_(std::move(target)),
      store_(folder, spec, describe_run(folder, spec, *target_, seed)),
      evaluator_([this, spec, seed = store_.info().seed](const FileTree& machine) {
        return evaluate_here(spec, *target_, seed, machine);
      }) {}

Candidate Run::measure(CandidateId id) {
  if (id != kControlId) {
    if (const Candidate control = measure(kControlId); !control.score) {
      bad_input("the control is rejected at {}, so nothing can be set beside it: {}", control.gate,
                store_.evaluation(kControlId)->rejection->reason);
    }
  }
  std::unique_lock lock(mutex_);
  wait_until(finished_, lock, [&] { return !in_hand_.contains(id); });
  if (Candidate known = store_.candidate(id); !known.pending()) return known;
  in_hand_.insert(id);
  lock.unlock();
  const AtExit release([&] {
    lock.lock();
    in_hand_.erase(id);
    finished_.notify_all();
  });
  Evaluation evaluation = evaluator_(store_.machine(id));
  const std::scoped_lock turn(recording_[size_t(id) % recording_.size()]);
  store_.record(id, std::move(evaluation));
  Candidate measured = store_.candidate(id);
  announce_result(measured);
  return measured;
}

void Run::announce_result(const Candidate& candidate) {
  std::string result = "rejected at " + candidate.gate;
  if (candidate.score) {
    result = fmt::format("{} {}", with_commas(candidate.score->total), store_.info().unit);
  }
  if (candidate.id == kControlId) {
    announce("control: " + result);
    return;
  }
  if (candidate.score) {
    const Uint128 control = store_.candidate(kControlId).score->total;
    result = fmt::format("{}, {} ({})", candidate.outcome, result,
                         percent_change(candidate.score->total, control));
  }
  announce(fmt::format("candidate {}: {}  {}", candidate.id, result, candidate.summary));
}

fs::path default_run_folder(const TargetSpec& spec, const Target& target,
                            std::optional<uint64_t> seed) {
  const fs::path design = (fs::absolute(spec.name) / "").lexically_normal().parent_path();
  const std::string first = fs::path("runs") / design.filename();
  for (int number = 1;; ++number) {
    fs::path folder = number == 1 ? first : fmt::format("{}-{}", first, number);
    if (!RunStore::exists(folder) ||
        !RunStore(folder).difference(spec, describe_run(folder, spec, target, seed.value_or(1)))) {
      return folder;
    }
  }
}

}  // namespace tandem::search

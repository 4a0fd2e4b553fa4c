#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "search/run_store.h"

namespace tandem::search {

using SharedTarget = std::shared_ptr<const Target>;

/// Makes the target that a spec describes. Callers supply it, so that a search knows no target.
using OpenTarget = std::function<SharedTarget(const TargetSpec&)>;

/// Measures a machine, here or on a cluster.
using Evaluator = std::function<Evaluation(const FileTree& machine)>;

/// Measures a machine in this process, as a search does.
[[nodiscard]] Evaluation evaluate_here(const TargetSpec& spec, const Target& target, uint64_t seed,
                                       const FileTree& machine);

/// A run store with the target that judges its candidates. Threads share one.
class Run {
 public:
  /// Starts or resumes the run in `folder`. Without a seed it keeps its own, or takes 1.
  Run(const fs::path& folder, const TargetSpec& spec, SharedTarget target,
      std::optional<uint64_t> seed = std::nullopt);

  [[nodiscard]] RunStore& store() { return store_; }
  [[nodiscard]] const Target& target() const { return *target_; }

  /// Replaces evaluation in this process. Call it before any thread measures.
  void evaluate_with(Evaluator evaluator) { evaluator_ = std::move(evaluator); }

  /// Evaluates and records a pending candidate, after the control if that is pending too. If
  /// another thread is at it, waits for that. Throws InputError if the control is rejected.
  Candidate measure(CandidateId id);

 private:
  void announce_result(const Candidate& candidate);

  SharedTarget target_;
  RunStore store_;
  Evaluator evaluator_;
  std::mutex mutex_;
  std::condition_variable finished_;
  std::set<CandidateId> in_hand_;
  /// One for each core. A thousand results recorded at once would keep all their workers waiting.
  std::vector<std::mutex> recording_{std::max(1U, std::thread::hardware_concurrency())};
};

/// What the run in `folder` would be of. Without a seed it keeps its own, or takes 1.
[[nodiscard]] RunInfo describe_run(const fs::path& folder, const TargetSpec& spec,
                                   const Target& target, std::optional<uint64_t> seed);

/// Where a search of this design goes by default: runs/NAME, or the first of runs/NAME-2,
/// runs/NAME-3... that holds no run of anything else.
[[nodiscard]] fs::path default_run_folder(const TargetSpec& spec, const Target& target,
                                          std::optional<uint64_t> seed);

}  // namespace tandem::search

#include "search/knobs/knob_search.h"

#include <fmt/ranges.h>

#include <deque>

#include "core/progress.h"
#include "search/knobs/proposer.h"
#include "search/standings.h"

namespace tandem::search {
namespace {

Finding finding_of(const Evaluation& evaluation) {
  return {.score = score_of(evaluation), .obstacles = evaluation.obstacles};
}

std::vector<uint64_t> limits_in_order(const RunInfo& info) {
  std::vector<uint64_t> limits;
  limits.reserve(info.secondary_names.size());
  for (const std::string& name : info.secondary_names) {
    limits.push_back(info.limits.contains(name) ? info.limits.at(name) : UINT64_MAX);
  }
  return limits;
}

Proposal proposal_of(const FileTree& control, const Json& changes) {
  Proposal proposal{.machine = control, .author = "knobs", .knobs = changes};
  std::vector<std::string> words;
  for (const auto& [name, value] : changes.items()) {
    proposal.machine = with_knob(std::move(proposal.machine), name, value);
    words.push_back(
        fmt::format("{}={}", name, value.is_string() ? value.get<std::string>() : to_text(value)));
  }
  proposal.summary = fmt::to_string(fmt::join(words, " "));
  return proposal;
}

/// Hands tries to workers: first those that an interruption left pending, then new ones.
class Dispatcher {
 public:
  Dispatcher(Run& run, size_t tries, size_t window, const Deadline& deadline)
      : run_(run),
        tries_(tries),
        window_(window),
        deadline_(deadline),
        space_(run.target().knobs(run.store().control_machine())),
        proposer_(space_, finding_of(run.store().evaluation(kControlId).value()),
                  limits_in_order(run.store().info()), run.store().info().seed),
        progress_("candidates", tries == SIZE_MAX ? 0 : tries) {
    const Standings standings = read_standings(run.store());
    for (const Candidate& candidate : standings.candidates) {
      if (candidate.pending()) unfinished_.push_back(candidate.id);
    }
    for (KnobTrial& trial : run.store().knob_trials()) {
      proposer_.add(space_.setting_of(trial.knobs));
      unlearned_.push_back(trial.id);
      if (const Candidate& known = standings.at(trial.id); !known.pending()) {
        findings_[trial.id] = {.score = known.score, .obstacles = std::move(trial.obstacles)};
      }
    }
    progress_.advance(findings_.size());
    if (findings_.size() < tries && tries != SIZE_MAX) {
      announce(fmt::format("Trying up to {} settings of {} knobs; each goes through every gate",
                           tries, space_.axes().size()));
    }
  }

  void work() {
    while (const auto id = next()) {
      run_.measure(*id);
      Finding finding = finding_of(run_.store().evaluation(*id).value());
      progress_.advance();
      const std::scoped_lock lock(findings_mutex_);
      findings_[*id] = std::move(finding);
      found_.notify_one();
    }
  }

  [[nodiscard]] bool exhausted() const { return exhausted_; }

 private:
  std::optional<CandidateId> next() {
    const std::scoped_lock turn(proposing_);
    if (deadline_.passed()) return std::nullopt;
    if (!unfinished_.empty()) return take_first(unfinished_);
    if (exhausted_ || proposer_.added() >= tries_) return std::nullopt;
    while (unlearned_.size() >= window_) proposer_.learn(await(take_first(unlearned_)));
    if (deadline_.passed()) return std::nullopt;
    const auto setting = proposer_.propose();
    exhausted_ = !setting;
    if (exhausted_) return std::nullopt;
    proposer_.add(*setting);
    RunStore& store = run_.store();
    return unlearned_.emplace_back(
        store.add(proposal_of(store.control_machine(), space_.changes(*setting))));
  }

  Finding await(CandidateId id) {
    std::unique_lock lock(findings_mutex_);
    wait_until(found_, lock, [&] { return findings_.contains(id); });
    return std::move(findings_.extract(id).mapped());
  }

  static CandidateId take_first(std::deque<CandidateId>& queue) {
    const CandidateId id = queue.front();
    queue.pop_front();
    return id;
  }

  Run& run_;
  size_t tries_, window_;
  const Deadline& deadline_;
  KnobSpace space_;

  std::mutex proposing_;
  KnobProposer proposer_;
  std::deque<CandidateId> unfinished_, unlearned_;
  bool exhausted_ = false;

  std::mutex findings_mutex_;
  std::condition_variable found_;
  std::map<CandidateId, Finding> findings_;
  Progress progress_;
};

}  // namespace

bool search_knobs(Run& run, size_t tries, size_t workers, const Deadline& deadline) {
  const size_t window = workers <= kSeedOnlyWorkers ? kSeedOnlyWorkers : 2 * workers;
  Dispatcher dispatcher(run, tries, window, deadline);
  run_workers(workers, [&](size_t) { dispatcher.work(); });
  return dispatcher.exhausted();
}

}  // namespace tandem::search

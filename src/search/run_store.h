#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "search/database.h"
#include "search/diff.h"
#include "search/objective.h"

namespace tandem::search {

/// Candidates count from 1 in the order in which they were proposed.
using CandidateId = int64_t;
inline constexpr CandidateId kControlId = 0;

/// The most that the best candidate may use of each named secondary cost.
using CostLimits = std::map<std::string, uint64_t>;

/// What a run is of. Only the limits and the budget may change when it is resumed.
struct RunInfo {
  std::string design;
  Json options = Json::object();
  uint64_t seed = 1;
  std::map<std::string, std::string> tools;
  std::string unit;  ///< of the primary costs
  std::vector<std::string> secondary_names;
  CostLimits limits;
  std::optional<double> budget_usd;
};

/// A machine that someone wants measured.
struct Proposal {
  FileTree machine;
  std::string author;   ///< "knobs", "worker 2", "mcp"
  std::string summary;  ///< the author's own words, which count for nothing
  Json knobs;           ///< from the knob proposer: the values that differ from the control's
};

/// A candidate in brief, small enough to hold all of a long run's.
struct Candidate {
  CandidateId id = kControlId;
  std::string author;
  std::string summary;
  std::string outcome;  ///< "pending", "rejected", "control", or its verdict
  std::string gate;     ///< that rejected it
  std::optional<Score> score;
  double finished = 0;  ///< seconds since 1970

  [[nodiscard]] bool pending() const { return outcome == "pending"; }
};

/// A knob proposer's candidate, as that proposer needs it to resume.
struct KnobTrial {
  CandidateId id;
  Json knobs;
  std::map<std::string, uint64_t> obstacles;
};

/// Everything that a run found out, in RUN/run.db. A proposal is stored before it is evaluated
/// and its result in one step after, so a run can end at any instant. Machines are kept as changes
/// to the design's snapshot, and briefs apart from reports, so 100,000 candidates open quickly.
class RunStore {
 public:
  /// Whether `folder` holds a run store.
  [[nodiscard]] static bool exists(const fs::path& folder);

  /// Opens a run that exists; throws InputError if there is none.
  explicit RunStore(const fs::path& folder);

  /// Opens the run, or starts it with the spec's machine as its pending control. A run of anything
  /// else is replaced if it has no work in it and nobody has it open; otherwise it is an
  /// InputError.
  RunStore(fs::path folder, const TargetSpec& spec, const RunInfo& info);

  /// What sets this run apart from a run of `spec` and `info`, in words; nothing if it is one.
  [[nodiscard]] std::optional<std::string> difference(const TargetSpec& spec,
                                                      const RunInfo& info) const;

  /// Throws InputError if this is a run of anything else, and has work in it.
  void require_room_for(const TargetSpec& spec, const RunInfo& info) const;

  [[nodiscard]] const fs::path& folder() const { return folder_; }
  [[nodiscard]] const FileTree& control_machine() const { return control_; }
  [[nodiscard]] TargetSpec spec() const;
  [[nodiscard]] RunInfo info() const;
  void update(const RunInfo& info);

  /// Stores a proposal as pending, under `id` if one is given. A machine that the run has seen
  /// before keeps the id that it has.
  CandidateId add(const Proposal& proposal, std::optional<CandidateId> id = std::nullopt);

  /// Stores a pending candidate's result with its verdict and diff; the control's comes first.
  /// A result that is already there stays.
  void record(CandidateId id, Evaluation evaluation);

  /// All candidates by id, the control first.
  [[nodiscard]] std::vector<Candidate> candidates() const;
  [[nodiscard]] std::vector<KnobTrial> knob_trials() const;

  // These throw InputError for an unknown id.
  [[nodiscard]] Candidate candidate(CandidateId id) const;
  [[nodiscard]] FileTree machine(CandidateId id) const;
  [[nodiscard]] std::string diff(CandidateId id) const;
  [[nodiscard]] std::string log(CandidateId id) const;
  /// Without its log; nothing while the candidate is pending.
  [[nodiscard]] std::optional<Evaluation> evaluation(CandidateId id) const;

  /// A private copy of the machine that outlives the process; the control's until it is saved.
  [[nodiscard]] FileTree workspace(std::string_view name) const;
  void save_workspace(std::string_view name, const FileTree& machine);

  /// For the spend ledger and the agents' calls, whose tables share the file.
  [[nodiscard]] Database& database() const { return database_; }

 private:
  [[nodiscard]] Changes load_files(std::string_view owner) const;
  void save_files(std::string_view owner, const Changes& files);
  [[nodiscard]] std::optional<std::string> result_field(std::string_view column,
                                                        CandidateId id) const;

  fs::path folder_;
  mutable Database database_;
  FileTree control_;
  Descriptor in_use_;  ///< a shared lock on the folder, held by whoever may add to the run
};

/// The time as the store keeps it.
[[nodiscard]] double seconds_since_1970();

}  // namespace tandem::search

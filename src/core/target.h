#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/files.h"
#include "core/json.h"
#include "core/knobs.h"

namespace tandem {

/// Everything that defines a target, held by value so that a run can snapshot it, store it and send
/// it to another machine. Nothing on disk is read again.
struct TargetSpec {
  std::string name;  ///< the design folder as the user gave it; only for messages
  FileTree files;    ///< the whole design folder; its machine/ is the control
  /// The user's choices. Accelerators read "workloads" (a list of {"shape", "count", "name"},
  /// instead of the design's own) and "select".
  Json options = Json::object();
};

/// A measured or exact cost. Less is better.
struct Cost {
  std::string name;
  uint64_t value = 0;
  uint64_t weight = 1;  ///< how often it counts in the total: layers of one shape are measured once
};

/// A gate's refusal of a candidate.
struct Rejection {
  std::string gate;
  std::string reason;
};

/// What a target found out about one candidate. A rejected one has no costs.
struct Evaluation {
  std::optional<Rejection> rejection;
  std::vector<Cost> primary;    ///< cycles by shape; energy
  std::vector<Cost> secondary;  ///< resources; time
  /// Refusal cause to count, for proposers. Each may be in a knob's `relieves`.
  std::map<std::string, uint64_t> obstacles;
  /// The `--json` object: `status`, then `gate` and `reason` or the target's measurements.
  Json report = Json::object();
  std::string log;  ///< what the tools printed
};

/// Which workloads or draws a candidate is measured on.
enum class Scope {
  search,  ///< those that a search scores
  report,  ///< all of them
  accept,  ///< all of them, with every further check the target has, and draws no search has seen
};

struct EvaluationOptions {
  Scope scope = Scope::search;
  uint64_t seed = 1;  ///< of operands and draws; control and candidate get the same
  bool use_cache = true;
  /// Where the user has the candidate, so that compiler messages name their own files.
  fs::path machine_folder = "machine";
  bool is_on_disk = false;  ///< not so for a search's candidates, or a diff's
  std::function<void(std::string_view gate)> on_gate;  ///< called as each gate starts
};

/// A quick tool that a target offers to agents, such as running the mapper alone.
struct AgentTool {
  std::string name;
  std::string description;
  Json input_schema;
  /// Returns an object. Throws InputError for what the agent can fix.
  std::function<Json(const FileTree& machine, const Json& arguments)> call;
};

/// A frozen judge of candidates: an accelerator design or a grid task. A candidate is the files of
/// a `machine/` folder, by paths relative to it. All methods may be called from several threads.
class Target {
 public:
  virtual ~Target() = default;

  /// Gates and measures. What a candidate causes is a rejection; a failing tool or machine throws
  /// ToolError, and a stop request (core/interrupt.h) throws Interrupted.
  [[nodiscard]] virtual Evaluation evaluate(const FileTree& machine,
                                            const EvaluationOptions& options) const = 0;

  /// The candidate's knobs that a proposer may turn.
  [[nodiscard]] virtual std::vector<Knob> knobs(const FileTree& machine) const {
    return read_knobs(machine);
  }

  /// The names of the secondary costs, and the unit of the primary ones ("cycles", "energy_fj").
  [[nodiscard]] virtual std::vector<std::string> secondary_names() const = 0;
  [[nodiscard]] virtual std::string primary_unit() const = 0;

  /// What an agent may read but not change: the design's docs, the gates, the headers it builds on.
  [[nodiscard]] virtual FileTree documents() const = 0;

  [[nodiscard]] virtual std::vector<AgentTool> tools() const { return {}; }

  /// Different directions in which to look for a gain, one sentence each, for a swarm's workers.
  [[nodiscard]] virtual std::vector<std::string> angles() const = 0;

  /// What someone needs to take a candidate elsewhere: RTL, programs, constraints.
  [[nodiscard]] virtual FileTree export_files(const FileTree& machine) const = 0;
};

}  // namespace tandem

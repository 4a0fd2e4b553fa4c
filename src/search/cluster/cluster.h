#pragma once

#include "core/cache.h"
#include "core/process.h"
#include "search/agents/agent.h"
#include "search/run.h"

namespace tandem::search {

/// An existing Ray cluster, reached through assets/ray_driver.py. The driver only carries jobs
/// (jobs.h) to `tandem job` on some node. Its methods may be called from many threads at once.
class Cluster {
 public:
  /// Connects, with the Python that the `ray` on PATH belongs to. Throws ToolError.
  explicit Cluster(const std::string& address);

  /// An evaluation whose node is lost is run again on another.
  [[nodiscard]] Evaluation evaluate(const TargetSpec& spec, uint64_t seed,
                                    const FileTree& machine) const;

  /// Throws ToolError unless a node with the agent resource can start the agent.
  void check_agent(const Agent& agent) const;

  /// A call whose node is lost has failed, at an unknown cost, and is not repeated.
  [[nodiscard]] TurnResult take_turn(Run& run, const Turn& turn) const;

 private:
  [[nodiscard]] std::expected<std::string, std::string> submit(std::string_view kind,
                                                               std::string_view job) const;

  ScratchFolder scratch_;
  Child driver_;
};

}  // namespace tandem::search

#pragma once

#include <future>
#include <map>
#include <thread>

#include "search/mcp/file_tools.h"

namespace tandem::search {

/// All that an agent can do: edit its working copy, use the target's quick tools, have the copy
/// evaluated and look at the run. Making one touches nothing on disk. Evaluations that are under
/// way stop with it, and stay pending in the run store.
class Workbench {
 public:
  Workbench(const Target& target, WorkingCopy copy);

  /// Serves one MCP client until its channel ends.
  void serve(Channel& channel) const;

  /// Serves every client that connects, until this thread's work is interrupted.
  [[noreturn]] void serve(Listener& listener) const;

 private:
  struct Job {
    std::shared_future<void> done;
    std::jthread thread;
  };

  [[nodiscard]] Json start(const Json& arguments);
  [[nodiscard]] Json poll(const Json& arguments);
  /// The evaluation of a pending candidate, started now if it is not under way.
  std::shared_future<void> job_for(CandidateId id);
  [[nodiscard]] size_t unfinished();

  WorkingCopy copy_;
  std::vector<McpTool> tools_;
  std::mutex mutex_;
  std::map<CandidateId, Job> jobs_;
};

/// Serves one client on stdin and stdout, with the working copy `name` of the run in `folder`, or
/// if that is empty in the default folder. The run is opened by the first call of a tool.
void serve_stdio(const TargetSpec& spec, const SharedTarget& target, const fs::path& folder,
                 const std::string& name);

}  // namespace tandem::search

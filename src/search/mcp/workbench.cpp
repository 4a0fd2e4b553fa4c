#include "search/mcp/workbench.h"

#include <list>

#include "core/error.h"
#include "core/interrupt.h"
#include "core/sandbox.h"
#include "core/text.h"
#include "search/mcp/schema.h"
#include "search/summary.h"
#include "search/workers.h"

namespace tandem::search {
namespace {

constexpr std::string_view kInstructions =
    "These tools improve a machine that a frozen evaluator measures. Start with list_files and "
    "read objective.md. Change files under machine/, then start_evaluation and poll_evaluation.";

constexpr size_t kMaxUnfinished = 2;
/// Clients commonly give up on a call after 60 s.
constexpr int kLongestWaitSeconds = 45;
constexpr size_t kMaxSummaryBytes = 400;
constexpr size_t kMaxDiffBytes = 60'000;
constexpr size_t kHistoryLength = 30;

bool is_ready(const std::shared_future<void>& job, std::chrono::milliseconds wait = {}) {
  check_interrupt();
  return job.wait_for(wait) == std::future_status::ready;
}

}  // namespace

Workbench::Workbench(const Target& target, WorkingCopy copy)
    : copy_(std::move(copy)), tools_(file_tools(copy_)) {
  for (const AgentTool& tool : target.tools()) {
    tools_.push_back(
        {tool.name, tool.description, tool.input_schema,
         [this, call = tool.call](const Json& arguments) { return call(copy_.files(), arguments); },
         true});
  }
  const ToolArgument id{"id", "integer", "A candidate's id; 0 is the control"};
  tools_.append_range(std::vector<McpTool>{
      {"start_evaluation",
       "Put your copy, as it is now, through every gate and measure it. Returns at once with an id "
       "for poll_evaluation. A machine that was evaluated before keeps its id.",
       schema_of({{"summary", "string", "What you changed, in one line", true}}),
       [this](const Json& arguments) { return start(arguments); }},
      {"poll_evaluation",
       "Wait for a candidate's evaluation. Its status is running (call again), rejected (with the "
       "gate and the first mismatch) or measured (with the verdict, refusals by cause, where the "
       "cycles went, resources by module and the critical path).",
       schema_of({id, {"wait_seconds", "integer", "From 0 to 45; 45 by default", true}}),
       [this](const Json& arguments) { return poll(arguments); }, true},
      {"history", "The control, the best so far, the Pareto front and the latest candidates.",
       schema_of({}),
       [this](const Json&) {
         return overview_json(read_standings(copy_.run().store()), kHistoryLength);
       }},
      {"read_diff", "What a candidate changed from the control, as a unified diff.",
       schema_of({id}), [this](const Json& arguments) {
         return Json(excerpt(copy_.run().store().diff(arguments["id"]), kMaxDiffBytes));
       }}});
}

void Workbench::serve(Channel& channel) const { serve_mcp(channel, tools_, kInstructions); }

void Workbench::serve(Listener& listener) const {
  for (std::list<Background<void>> clients;;) {
    clients.emplace_back([this, socket = listener.accept()]() mutable {
      Channel channel(std::move(socket));
      serve(channel);
    });
  }
}

Json Workbench::start(const Json& arguments) {
  if (unfinished() >= kMaxUnfinished) {
    bad_input("{} of your evaluations are running; poll them first", kMaxUnfinished);
  }
  RunStore& store = copy_.run().store();
  const std::string summary = printable(arguments.value("summary", "").substr(0, kMaxSummaryBytes));
  const CandidateId id =
      store.add({.machine = copy_.files(), .author = copy_.name, .summary = summary});
  const bool pending = store.candidate(id).pending();
  if (pending) job_for(id);
  return {{"id", id}, {"status", pending ? "running" : "finished"}};
}

Json Workbench::poll(const Json& arguments) {
  const RunStore& store = copy_.run().store();
  const CandidateId id = arguments["id"];
  if (store.candidate(id).pending()) {
    const std::shared_future<void> job = job_for(id);
    const Deadline patience(std::min<double>(arguments.value("wait_seconds", kLongestWaitSeconds),
                                             kLongestWaitSeconds));
    while (!is_ready(job, std::chrono::milliseconds(20))) {
      if (patience.passed()) return {{"id", id}, {"status", "running"}};
    }
    // A failure is reported once; the next poll tries again.
    const AtExit forget([&] {
      const std::scoped_lock lock(mutex_);
      jobs_.erase(id);
    });
    job.get();
  }
  const Standings standings = read_standings(store);
  Json report = standings.report(store, standings.at(id));
  report["best_so_far"] = standings.best.value_or(kControlId);
  return report;
}

std::shared_future<void> Workbench::job_for(CandidateId id) {
  const std::scoped_lock lock(mutex_);
  if (!jobs_.contains(id)) {
    std::packaged_task<void(std::stop_token)> task([&run = copy_.run(), id](std::stop_token stop) {
      const StopScope scope(std::move(stop));
      run.measure(id);
      write_best_diff(run.store(), read_standings(run.store()).best, run.store().folder());
    });
    jobs_[id].done = task.get_future();
    jobs_[id].thread = std::jthread(std::move(task));
  }
  return jobs_[id].done;
}

size_t Workbench::unfinished() {
  const std::scoped_lock lock(mutex_);
  return std::ranges::count_if(jobs_, [](const auto& job) { return !is_ready(job.second.done); });
}

void serve_stdio(const TargetSpec& spec, const SharedTarget& target, const fs::path& folder,
                 const std::string& name) {
  require_sandbox("an agent's code");
  std::mutex opening;
  std::optional<Run> run;
  const auto open = [&]() -> Run& {
    const std::scoped_lock lock(opening);
    if (!run) {
      run.emplace(folder.empty() ? default_run_folder(spec, *target, {}) : folder, spec, target);
    }
    return *run;
  };
  Channel stdio;
  Workbench workbench(*target, {.run = open, .name = name});
  workbench.serve(stdio);
}

}  // namespace tandem::search

#include "search/agents/swarm.h"

#include <gmock/gmock.h>

#include "core/cache.h"
#include "core/error.h"
#include "search/agents/call_log.h"
#include "search/cluster/jobs.h"
#include "search/fake_target.h"
#include "search/standings.h"

namespace tandem::search {
namespace {

TEST(Swarm, AToolThatFailsOnOneWorkersMachineIsNoVerdictAndStopsNobodyElse) {
  const ScratchFolder scratch;
  setenv("XDG_STATE_HOME", scratch.path().c_str(), 1);
  const auto target = std::make_shared<test::FakeTarget>();
  target->during = [](const FileTree& machine) {
    if (machine.contains("worker 1")) tool_failed("a cell type has no charge");
  };
  search::Run run(scratch.path() / "run", test::fake_spec(), target);
  run.measure(kControlId);
  const auto leave_a_note = [](search::Run& shared, const Turn& turn) {
    FileTree machine = shared.store().control_machine();
    machine[worker_name(turn.worker)] = std::to_string(turn.iteration);
    shared.store().save_workspace(worker_name(turn.worker), machine);
    return TurnResult{.outcome = kDone, .cost_known = true};
  };
  const SwarmPlan plan{.workers = 2, .iterations = 5, .budget = {.run_usd = 2, .call_usd = 1}};

  EXPECT_EQ(run_swarm(run, plan, leave_a_note, Deadline()), Ending::tools_failed);
  auto tally = read_standings(run.store()).tally();
  EXPECT_EQ(tally["pending"], 3);
  EXPECT_EQ(tally["regression"], 5);

  target->during = [](const FileTree&) {};
  EXPECT_EQ(run_swarm(run, plan, leave_a_note, Deadline()), Ending::done);
  EXPECT_EQ(read_standings(run.store()).tally()["regression"], 10);
  EXPECT_EQ(read_calls(run.store()).size(), 10);
}

TEST(Job, CarriesEveryByteOfAMachine) {
  FileTree machine = subtree(test::fake_spec().files, "machine");
  machine["rom.bin"] = std::string("\0\xff\xc3", 3);
  const auto target = std::make_shared<test::FakeTarget>();
  target->during = [&](const FileTree& arrived) { EXPECT_EQ(arrived, machine); };
  const std::string job = evaluation_job(test::fake_spec(), 1, machine);
  const Evaluation answer = read_evaluation_answer(
      do_job(job, [&](const TargetSpec&) -> SharedTarget { return target; }));
  EXPECT_EQ(score_of(answer), score_of(target->evaluate(machine, {})));
}

}  // namespace
}  // namespace tandem::search

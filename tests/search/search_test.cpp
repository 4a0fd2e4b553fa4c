#include "search/search.h"

#include <gmock/gmock.h>

#include <thread>

#include "core/cache.h"
#include "core/error.h"
#include "search/fake_target.h"
#include "search/standings.h"

namespace tandem::search {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Search : public testing::Test {
 protected:
  Standings run(const std::string& name, SearchOptions options) {
    options.out = scratch_.path() / name;
    ending_ = run_search(spec_, target_, options).ending;
    return read_standings(RunStore(options.out));
  }

  static std::vector<std::string> history(const Standings& standings) {
    std::vector<std::string> lines;
    lines.reserve(standings.candidates.size());
    for (const Candidate& one : standings.candidates)
      lines.push_back(to_text(standings.brief(one)));
    return lines;
  }

  ScratchFolder scratch_;
  TargetSpec spec_ = test::fake_spec();
  std::shared_ptr<test::FakeTarget> target_ = std::make_shared<test::FakeTarget>();
  Ending ending_ = Ending::done;
};

TEST_F(Search, NeitherWorkersNorTimingChangeItsResults) {
  const auto alone = history(run("alone", {.iterations = 7, .workers = 1}));
  std::atomic<int> calls = 0;
  target_->during = [&](const FileTree&) {
    std::this_thread::sleep_for(std::chrono::milliseconds(++calls % 3 == 2 ? 40 : 0));
  };
  EXPECT_EQ(history(run("together", {.iterations = 7, .workers = 4})), alone);
}

TEST_F(Search, AToolFailureIsNoVerdictAndTheRunResumesWithNothingRepeated) {
  const auto whole = history(run("whole", {.iterations = 6, .workers = 1}));
  target_->evaluations = 0;
  target_->during = [&](const FileTree&) {
    if (target_->evaluations == 4) tool_failed("the disk is full");
  };
  EXPECT_THROW(run("broken", {.iterations = 6, .workers = 1}), ToolError);
  EXPECT_TRUE(RunStore(scratch_.path() / "broken").candidate(4).pending());
  target_->during = [](const FileTree&) {};
  EXPECT_EQ(history(run("broken", {.iterations = 6, .workers = 2})), whole);
  EXPECT_EQ(target_->evaluations, 7);
}

TEST_F(Search, ARejectedControlStopsItAndTheFixedDesignMayUseTheSameFolder) {
  const TargetSpec sound = spec_;
  spec_.files["machine/knobs.toml"] =
      with_knob(subtree(spec_.files, "machine"), "SLOTS", 12).at("knobs.toml");
  EXPECT_THAT(run("run", {}).candidates, testing::IsEmpty());
  EXPECT_EQ(ending_, Ending::control_rejected);
  spec_ = sound;
  EXPECT_EQ(run("run", {.iterations = 1}).candidates.size(), 1);
}

TEST_F(Search, NeverSetsCandidatesBesideAStaleControl) {
  run("run", {.iterations = 1});
  EXPECT_THAT([&] { run("run", {.seed = 2}); }, ThrowsMessage<InputError>(HasSubstr("--seed 1")));
  spec_.files["machine/rtl/core.sv"] += "\n";
  EXPECT_THAT([&] { run("run", {}); },
              ThrowsMessage<InputError>(HasSubstr("machine/rtl/core.sv differs")));
}

TEST_F(Search, ACandidateOverALimitIsRecordedButNeverBest) {
  const Standings standings = run("run", {.iterations = 1, .limits = {"DSP = 16"}});
  EXPECT_EQ(standings.at(1).outcome, "trade");
  EXPECT_THAT(standings.over_limits(standings.at(1)), testing::ElementsAre("dsp"));
  EXPECT_EQ(standings.best, std::nullopt);
  EXPECT_EQ(run("run", {.iterations = 1, .limits = {"dsp=20"}}).best, 1);
  EXPECT_THAT([&] { run("run", {.limits = {"luts=9"}}); },
              ThrowsMessage<InputError>(HasSubstr("did you mean 'lut'")));
}

TEST_F(Search, StartsNothingAfterItsHours) {
  EXPECT_THAT(run("run", {.hours = 0}).candidates, testing::IsEmpty());
  EXPECT_EQ(ending_, Ending::out_of_time);
}

TEST_F(Search, OnlyOneRunsInAFolder) {
  target_->during = [&](const FileTree&) {
    EXPECT_TRUE(is_searching(scratch_.path() / "run"));
    EXPECT_THAT([&] { run("run", {}); }, ThrowsMessage<InputError>(HasSubstr("already running")));
  };
  run("run", {.iterations = 0});
  EXPECT_FALSE(is_searching(scratch_.path() / "run"));
}

}  // namespace
}  // namespace tandem::search

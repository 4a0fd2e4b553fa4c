#include "search/run_store.h"

#include <gmock/gmock.h>

#include "core/cache.h"
#include "core/error.h"
#include "search/fake_target.h"
#include "search/run.h"
#include "search/standings.h"

namespace tandem::search {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Store : public testing::Test {
 protected:
  CandidateId measure(const std::vector<std::string>& settings) {
    return run_.measure(store_.add({.machine = with_settings(control_, settings)})).id;
  }

  ScratchFolder scratch_;
  std::shared_ptr<test::FakeTarget> target_ = std::make_shared<test::FakeTarget>();
  search::Run run_{scratch_.path(), test::fake_spec(), target_};
  RunStore& store_ = run_.store();
  FileTree control_ = store_.control_machine();
};

TEST_F(Store, KeepsAMachineByteForByteWithItsDiffVerdictAndLog) {
  FileTree machine = with_knob(control_, "BYPASS", 1);
  machine.erase("rtl/core.sv");
  machine["rom.bin"] = std::string("\0\xff\n", 3);
  machine["empty"] = "";
  const CandidateId id = run_.measure(store_.add({.machine = machine})).id;

  const RunStore reopened(scratch_.path());
  EXPECT_EQ(reopened.machine(id), machine);
  EXPECT_EQ(apply_diff(control_, reopened.diff(id), "the diff").value(), machine);
  EXPECT_EQ(reopened.evaluation(id)->report["verdict"], "trade");
  EXPECT_EQ(reopened.log(id), "the tools' output");
}

TEST_F(Store, OneThatWasKilledAsItWasMadeIsNoRunAndCanBeStarted) {
  const fs::path folder = scratch_.path() / "killed";
  write_file(folder / "run.db", "");
  EXPECT_FALSE(RunStore::exists(folder));
  EXPECT_TRUE(search::Run(folder, test::fake_spec(), target_).measure(kControlId).score);
}

TEST_F(Store, AReportKeepsTheTargetsOwnFields) {
  Evaluation evaluation = target_->evaluate(control_, {});
  evaluation.report["total"] = 11'000;
  store_.record(kControlId, evaluation);
  const Standings standings = read_standings(store_);
  const Json report = standings.report(store_, standings.control);
  EXPECT_EQ(report["total"], 11'000);
  EXPECT_EQ(report["primary_total"], evaluation.primary[0].value + evaluation.primary[1].value);
}

TEST_F(Store, NeverEvaluatesAMachineTwice) {
  EXPECT_EQ(measure({"DRAIN=1"}), 1);
  EXPECT_EQ(measure({"DRAIN=1"}), 1);
  EXPECT_EQ(measure({}), kControlId);
  EXPECT_EQ(target_->evaluations, 2);
}

TEST_F(Store, ALaterSmallerGainDoesNotDisplaceTheBest) {
  const CandidateId large = measure({"DRAIN=1", "OVERLAP=1"});
  const CandidateId small = measure({"DISTANCE=2"});
  measure({"CHECKSUM=1"});
  measure({"SLOTS=12"});
  const Standings standings = read_standings(store_);
  EXPECT_EQ(standings.at(small).outcome, "win");
  EXPECT_EQ(standings.best, large);
  EXPECT_THAT(standings.front, testing::ElementsAre(large, small));
  EXPECT_FALSE(standings.control_on_front);
}

TEST_F(Store, RefusesANewerFormatAndOtherFiles) {
  store_.database().run("PRAGMA user_version = 2");
  EXPECT_THAT([&] { RunStore{scratch_.path()}; }, ThrowsMessage<InputError>(HasSubstr("format 2")));
  write_file(scratch_.path() / "other/run.db", "a list of errands, not a database");
  EXPECT_THAT([&] { RunStore{scratch_.path() / "other"}; },
              ThrowsMessage<InputError>(HasSubstr("not a database")));
}

}  // namespace
}  // namespace tandem::search

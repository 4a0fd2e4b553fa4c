// The optimiser on programs that nobody designed for it.
#include <gtest/gtest.h>

#include <set>

#include "core/text.h"
#include "grid/optimize/liveness.h"
#include "grid/optimize/optimize.h"
#include "grid/plan/assign_cells.h"
#include "grid/plan/verify.h"
#include "plan/support.h"

namespace tandem::grid::plan::test {
namespace {

/// TANDEM_PLAN_SEEDS=5000 makes a longer run.
int seeds() {
  const char* wanted = std::getenv("TANDEM_PLAN_SEEDS");
  return wanted == nullptr ? 24 : parse_number<int>(wanted).value();
}

/// Even the smallest loop is then worth splitting.
constexpr ParallelLimits kEager{.least_accesses = 1, .effort = 300'000};

class RandomProgram : public testing::TestWithParam<int> {
 protected:
  const Program source_ = random_program(GetParam());
};

TEST_P(RandomProgram, PlansHaveItsOutputAndTheirScore) {
  const auto parallelizer =
      Parallelizer::of(without_dead_writes(code_of(source_), source_.words), source_.words, kEager);
  ASSERT_TRUE(parallelizer);
  const size_t choices = parallelizer->draft({})->heaviest_estimates.size();
  std::set<std::vector<size_t>> seen;
  for (const Preference& preference : {Preference{1e9}, Preference{100, GetParam() % choices}}) {
    Draft draft = parallelizer->draft(preference).value();
    if (seen.insert(draft.choices).second) expect_faithful(assign_cells(draft.plan), source_);
  }
}

TEST_P(RandomProgram, SerialPlacementKeepsItsOutputAndCostsNoMore) {
  const Optimized result = optimize(source_, {.serial = true});
  const auto& placed = std::get<Program>(result.best->runnable);
  const std::vector<Word> input = random_input(1, source_.input_words);
  EXPECT_EQ(walk(placed, input), walk(source_, input));
  const Cost cost = score_program(placed).cost;
  EXPECT_TRUE(cost == result.best->score.cost && cost == replay(placed).cost);
  EXPECT_TRUE(cost.energy_fj <= result.source.energy_fj);
  EXPECT_TRUE(cost.energy_fj >= result.lower_bound.energy_fj);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomProgram, testing::Range(0, seeds()));

}  // namespace
}  // namespace tandem::grid::plan::test

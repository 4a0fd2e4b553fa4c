// The optimiser on programs that nobody designed for it.
#include <gtest/gtest.h>

#include <set>

#include "core/text.h"
#include "grid/optimize/dependence.h"
#include "grid/optimize/distribute.h"
#include "grid/optimize/interchange.h"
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

using Rewrite = std::function<std::optional<Code>(const Statement&, const AccessMap&, Int& words)>;

/// Rewrites each top-level loop of many programs, and returns how many loops were changed.
int expect_same_outputs(const Rewrite& rewrite) {
  int changed = 0;
  for (int seed = 0; seed < 40 * seeds(); ++seed) {
    const Program source = random_program(seed);
    const int before = changed;
    Int words = source.words;
    Code code;
    for (const Statement& statement : code_of(source)) {
      const Work work = work_of(alone(statement));
      std::optional<Code> instead;
      if (statement.is_loop() && work.received + work.sent == 0) {
        instead = rewrite(statement, AccessMap(alone(statement)), words);
      }
      changed += instead ? 1 : 0;
      code.append_range(instead.value_or(Code{statement}));
    }
    if (changed == before) continue;
    const std::vector<Word> input = random_input(seed, source.input_words);
    EXPECT_EQ(walk(program_of(code, words, "{}"), input), walk(source, input)) << "seed " << seed;
  }
  return changed;
}

TEST(RandomLoops, KeepTheirResultsWhenTurnedInsideOut) {
  const auto turn = [](const Statement& loop, const AccessMap& map, Int& words) {
    return trips_are_independent(map, 0) ? interchanged(loop, words, 2 + loop.count % 3)
                                         : std::nullopt;
  };
  EXPECT_GT(expect_same_outputs(turn), 50);
}

TEST(RandomLoops, KeepTheirResultsWhenTheirStateIsListed) {
  EXPECT_GT(expect_same_outputs(with_state_listed), 5);
}

}  // namespace
}  // namespace tandem::grid::plan::test

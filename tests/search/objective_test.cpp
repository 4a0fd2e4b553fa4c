#include "search/objective.h"

#include <gmock/gmock.h>

#include <random>

#include "core/error.h"

namespace tandem {
namespace {

Score score(uint64_t small, uint64_t large, uint64_t lut, uint64_t dsp = 16) {
  return {.primary = {small, large}, .secondary = {lut, dsp}, .total = small + large};
}

TEST(Objective, ClassifiesEachKindOfChange) {
  const Score control = score(100, 600, 3000);
  EXPECT_EQ(classify(score(100, 599, 3000), control), Verdict::win);
  EXPECT_EQ(classify(score(90, 500, 2000), control), Verdict::win);
  EXPECT_EQ(classify(score(100, 500, 3001), control), Verdict::trade);
  EXPECT_EQ(classify(score(100, 500, 10, 17), control), Verdict::trade);
  EXPECT_EQ(classify(score(101, 500, 3000), control), Verdict::trade);
  EXPECT_EQ(classify(control, control), Verdict::regression);
  EXPECT_EQ(classify(score(100, 600, 10), control), Verdict::regression);
  EXPECT_EQ(classify(score(90, 610, 3000), control), Verdict::regression);
}

TEST(Objective, WeighsRepeatedShapes) {
  const auto measured = [](uint64_t often, uint64_t once) {
    return Evaluation{
        .primary = {{.name = "a", .value = often, .weight = 10}, {.name = "b", .value = once}}};
  };
  EXPECT_EQ(report_beside(measured(99, 105), measured(100, 100))["verdict"], "trade");
  EXPECT_EQ(report_beside(measured(101, 95), measured(100, 100))["verdict"], "regression");
}

TEST(Objective, AMissingShapeIsAnErrorAndNeverAGain) {
  const Evaluation control{.primary = {{.name = "a", .value = 5}, {.name = "b", .value = 5}}};
  EXPECT_THROW((void)report_beside({.primary = {{.name = "a", .value = 5}}}, control), ToolError);
}

TEST(Objective, TheFrontIsWhatNothingDominates) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    std::vector<Score> scores(40);
    std::vector<const Score*> pointers;
    for (Score& one : scores) {
      one = score(random() % 5, random() % 5, random() % 5, random() % 2);
      pointers.push_back(&one);
    }
    std::vector<size_t> expected;
    for (size_t i = 0; i < scores.size(); ++i) {
      const Score& mine = scores[i];
      if (std::ranges::none_of(scores, [&](const Score& other) {
            return other != mine && other.primary[0] <= mine.primary[0] &&
                   other.primary[1] <= mine.primary[1] && other.secondary[0] <= mine.secondary[0] &&
                   other.secondary[1] <= mine.secondary[1];
          })) {
        expected.push_back(i);
      }
    }
    EXPECT_THAT(pareto_front(pointers), testing::UnorderedElementsAreArray(expected));
  }
}

}  // namespace
}  // namespace tandem

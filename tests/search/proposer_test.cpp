#include "search/knobs/proposer.h"

#include <gmock/gmock.h>

#include "search/fake_target.h"
#include "search/knobs/knob_search.h"

namespace tandem::search {
namespace {

const std::vector<uint64_t> kNoLimits{UINT64_MAX, UINT64_MAX};

std::vector<Knob> fake_knobs() { return read_knobs(subtree(test::fake_spec().files, "machine")); }

Finding find(const KnobSpace& space, const KnobSetting& setting) {
  test::KnobValues values{{"SLOTS", 24}};
  for (size_t k = 0; k < setting.size(); ++k) {
    values[space.axes()[k].name] = space.axes()[k].values[setting[k]];
  }
  const Evaluation evaluation = test::fake_evaluation(values);
  return {.score = score_of(evaluation), .obstacles = evaluation.obstacles};
}

/// Tries settings as a search does, each without the results of the last few.
std::vector<KnobSetting> explore(const KnobSpace& space, size_t tries, uint64_t seed,
                                 const std::vector<uint64_t>& limits = kNoLimits) {
  KnobProposer proposer(space, find(space, space.home()), limits, seed);
  std::vector<KnobSetting> tried;
  while (tried.size() < tries) {
    while (tried.size() - proposer.learned() >= kSeedOnlyWorkers) {
      proposer.learn(find(space, tried[proposer.learned()]));
    }
    const auto setting = proposer.propose();
    if (!setting) break;
    proposer.add(tried.emplace_back(*setting));
  }
  return tried;
}

uint64_t best_total(const KnobSpace& space, const std::vector<KnobSetting>& tried,
                    uint64_t most_dsp = UINT64_MAX) {
  uint64_t best = UINT64_MAX;
  for (const KnobSetting& setting : tried) {
    const auto score = find(space, setting).score;
    if (score && score->secondary[1] <= most_dsp) best = std::min(best, uint64_t(score->total));
  }
  return best;
}

// The control's total is 680, and the least of all 27,648 settings is 458.
TEST(KnobProposer, FindsMostOfAJointGainInTwelveTries) {
  const KnobSpace space(fake_knobs());
  ASSERT_EQ(best_total(space, {space.home()}), 680);
  for (const uint64_t seed : {1, 2, 3}) EXPECT_LE(best_total(space, explore(space, 12, seed)), 505);
}

TEST(KnobProposer, FindsAWinAsWellAsTrades) {
  const KnobSpace space(fake_knobs());
  const Score control = *find(space, space.home()).score;
  const auto wins = [&](const KnobSetting& setting) {
    const auto score = find(space, setting).score;
    return score && classify(*score, control) == Verdict::win;
  };
  for (const uint64_t seed : {1, 2, 3})
    EXPECT_TRUE(std::ranges::any_of(explore(space, 16, seed), wins));
}

TEST(KnobProposer, LooksWithinALimit) {
  const KnobSpace space(fake_knobs());
  EXPECT_LE(best_total(space, explore(space, 16, 1, {UINT64_MAX, 16}), 16), 560);
}

TEST(KnobProposer, LearnsWhichValuesAreRejected) {
  const KnobSpace space(fake_knobs());
  const std::vector<KnobSetting> tried = explore(space, 24, 1);
  EXPECT_LE(std::count_if(tried.begin() + 12, tried.end(),
                          [&](const KnobSetting& setting) { return !find(space, setting).score; }),
            1);
}

TEST(KnobProposer, TheSeedDecidesItsChoices) {
  const KnobSpace space(fake_knobs());
  EXPECT_EQ(explore(space, 8, 5), explore(space, 8, 5));
  EXPECT_NE(explore(space, 8, 5), explore(space, 8, 6));
}

TEST(KnobProposer, TriesEverySettingOnceAndThenStops) {
  std::vector<Knob> knobs = fake_knobs();
  std::erase_if(knobs, [](const Knob& knob) {
    return knob.name != "SLOTS" && knob.name != "FUSE" && knob.name != "DRAIN";
  });
  const KnobSpace space(knobs);
  const std::vector<KnobSetting> tried = explore(space, 100, 1);
  EXPECT_EQ(tried.size(), 4 * 3 * 2 - 1);
  EXPECT_EQ(std::set(tried.begin(), tried.end()).size(), tried.size());
  EXPECT_THAT(tried, testing::Not(testing::Contains(space.home())));
}

TEST(KnobProposer, HasNothingToTryWithoutKnobs) {
  EXPECT_THAT(explore(KnobSpace({}), 5, 1), testing::IsEmpty());
}

}  // namespace
}  // namespace tandem::search

#include "learn/protocol.h"

#include <gmock/gmock.h>

#include <cmath>

#include "grid/operation.h"
#include "learn/accuracy.h"
#include "learn/random.h"

namespace tandem::learn {
namespace {

using testing::ElementsAre;

TEST(Random, IsNumPysStream) {
  Random random(101);
  EXPECT_THAT((std::array{random.next64(), random.next64(), random.next64()}),
              ElementsAre(0xF18B58A64F6D9772, 0x5C03044FB2533BDB, 0xC8E901EA22861ACE));
  const std::vector<std::uint32_t> rows = Random(20261201).permutation(60'000);
  EXPECT_THAT((std::array{rows[0], rows[1], rows[1000], rows.back()}),
              ElementsAre(44663, 36146, 13507, 49984));
}

/// Two full matrix products, zero weights and all.
std::vector<grid::Word> resized_plainly(const std::array<std::uint8_t, kMnistPixels>& image,
                                        int side) {
  const auto weight = [&](int j, int k) {
    return static_cast<float>(std::max(
               0, std::min((28 * j) + 28, (side * k) + side) - std::max(28 * j, side * k))) /
           28;
  };
  std::vector<grid::Word> words;
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j) {
      float pixel = 0;
      for (int c = 0; c < 28; ++c) {
        float column = 0;
        for (int k = 0; k < 28; ++k)
          column = std::fma(weight(i, k), static_cast<float>(image[(28 * k) + c]) / 255, column);
        pixel = std::fma(column, weight(j, c), pixel);
      }
      words.push_back(grid::to_word(pixel));
    }
  }
  return words;
}

TEST(Resize, EqualsTheFusedMatrixProducts) {
  Random random(5);
  std::array<std::uint8_t, kMnistPixels> image{};
  for (std::uint8_t& byte : image) byte = static_cast<std::uint8_t>(random.next32());
  for (const Tier& tier : tiers()) {
    std::vector<grid::Word> words;
    append_resized(image, tier.side, words);
    EXPECT_EQ(words, resized_plainly(image, static_cast<int>(tier.side))) << tier.name;
  }
}

TEST(Accuracy, ComparesTheTotalWithEachThresholdAndEqualPasses) {
  Accuracy accuracy{.tier = tier_named("medium"),
                    .draws = std::vector<DrawResult>(11, {.correct = 9500})};
  EXPECT_THAT(accuracy.thresholds_met(), ElementsAre(95, 92, 88));
  --accuracy.draws[3].correct;
  EXPECT_THAT(accuracy.thresholds_met(), ElementsAre(92, 88));
}

TEST(Accuracy, GivesTheSampleDeviationInPoints) {
  const Accuracy accuracy{.tier = tier_named("small"),
                          .draws = {{.correct = 660}, {.correct = 670}, {.correct = 680}}};
  EXPECT_DOUBLE_EQ(accuracy.mean_percent(), 67);
  EXPECT_DOUBLE_EQ(accuracy.deviation_points().value(), 1);
  EXPECT_FALSE(accuracy.is_official());
}

}  // namespace
}  // namespace tandem::learn

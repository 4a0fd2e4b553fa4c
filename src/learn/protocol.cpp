#include "learn/protocol.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.h"
#include "grid/operation.h"
#include "learn/random.h"

// Without the instruction, std::fma is a library call for every pixel.
#if defined(__x86_64__)
#define TANDEM_WITH_FMA [[gnu::target_clones("fma", "default")]]
#else
#define TANDEM_WITH_FMA
#endif

namespace tandem::learn {
namespace {

using Row = std::array<float, kMnistSide>;

/// The part of output pixel `to` that input pixel `from` covers.
float weight(std::size_t side, std::size_t to, std::size_t from) {
  const std::size_t overlap =
      std::min(kMnistSide * (to + 1), side * (from + 1)) - std::max(kMnistSide * to, side * from);
  return static_cast<float>(overlap) / kMnistSide;
}

/// The benchmark fixes the order of these sums, and that each step rounds once. Zero weights are
/// left out.
TANDEM_WITH_FMA void resize_row(const std::uint8_t* image, std::size_t side, std::size_t i,
                                grid::Word* out) {
  Row columns{};
  for (std::size_t k = kMnistSide * i / side; side * k < kMnistSide * (i + 1); ++k) {
    const float w = weight(side, i, k);
    for (std::size_t c = 0; c < kMnistSide; ++c)
      columns[c] = std::fma(w, static_cast<float>(image[(kMnistSide * k) + c]) / 255, columns[c]);
  }
  for (std::size_t j = 0; j < side; ++j) {
    float pixel = 0;
    for (std::size_t k = kMnistSide * j / side; side * k < kMnistSide * (j + 1); ++k)
      pixel = std::fma(columns[k], weight(side, j, k), pixel);
    out[j] = grid::to_word(pixel);
  }
}

}  // namespace

std::span<const Tier> tiers() {
  static const std::array<Tier, 3> all = {{
      {.name = "small", .side = 3, .train = 1000, .test = 1000, .draws = 11, .thresholds = {67}},
      {.name = "medium",
       .side = 9,
       .train = 10'000,
       .test = 10'000,
       .draws = 11,
       .thresholds = {98, 97, 95, 92, 88}},
      {.name = "original",
       .side = kMnistSide,
       .train = 60'000,
       .test = 10'000,
       .draws = 1,
       .thresholds = {99}},
  }};
  return all;
}

std::vector<std::string> tier_names() {
  std::vector<std::string> names;
  for (const Tier& tier : tiers()) names.push_back(tier.name);
  return names;
}

const Tier& tier_named(std::string_view name) {
  const auto found = std::ranges::find(tiers(), name, &Tier::name);
  if (found == tiers().end()) bad_input("unknown tier {:?}: {}", name, suggest(name, tier_names()));
  return *found;
}

void append_resized(std::span<const std::uint8_t, kMnistPixels> image, std::uint32_t side,
                    std::vector<grid::Word>& words) {
  words.resize(words.size() + (side * side));
  const std::span<grid::Word> out = std::span(words).last(side * side);
  if (side == kMnistSide) {
    std::ranges::transform(image, out.begin(), [](std::uint8_t byte) {
      return grid::to_word(static_cast<float>(byte) / 255);
    });
    return;
  }
  for (std::size_t i = 0; i < side; ++i) resize_row(image.data(), side, i, &out[side * i]);
}

Dataset::Dataset(const fs::path& mnist_folder, const Tier& tier)
    : tier_(tier), train_(mnist_folder, Split::train) {
  if (!tier.is_sampled()) test_.emplace(mnist_folder, Split::test);
}

Draw Dataset::draw(std::uint64_t seed, LabelOrder order) const {
  std::vector<std::uint32_t> rows = Random(seed).permutation(train_.size());
  if (test_) std::ranges::iota(rows, 0U);
  const auto train_rows = std::span(rows).first(tier_.train);
  const auto test_rows = std::span(rows).subspan(test_ ? 0 : tier_.train, tier_.test);
  const Images& test = test_ ? *test_ : train_;

  Draw draw;
  draw.input.reserve(tier_.input_words());
  std::vector<grid::Word> train_labels;
  for (const std::uint32_t row : train_rows) {
    append_resized(train_.pixels(row), tier_.side, draw.input);
    train_labels.push_back(train_.label(row));
  }
  if (order == LabelOrder::before_test_images) draw.input.append_range(train_labels);
  for (const std::uint32_t row : test_rows) {
    append_resized(test.pixels(row), tier_.side, draw.input);
    draw.labels.push_back(test.label(row));
  }
  if (order == LabelOrder::last) draw.input.append_range(train_labels);
  return draw;
}

}  // namespace tandem::learn

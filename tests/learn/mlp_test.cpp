#include "learn/mlp.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "grid/executable.h"
#include "grid/refusal.h"
#include "grid/score.h"
#include "learn/random.h"

namespace tandem::learn {
namespace {

using grid::Word;
using Floats = std::vector<float>;

/// The same learner as ordinary C++, with matrices and no grid.
class PlainLearner {
 public:
  explicit PlainLearner(const MlpSettings& settings) : s_(settings) {
    Random random(s_.seed);
    for (const auto& [fan_in, fan_out] :
         {std::pair(s_.features, s_.width), std::pair(s_.width, std::int64_t{10})}) {
      Floats weights(fan_in * fan_out);
      for (float& weight : weights)
        weight = static_cast<float>(random.uniform(1 / std::sqrt(static_cast<double>(fan_in))));
      parameters.push_back(weights);
      parameters.emplace_back(fan_out);
    }
    for (const Floats& values : parameters) means_.emplace_back(values.size());
    squares_ = means_;
  }

  void train(const std::vector<Floats>& images, const std::vector<Word>& labels) {
    for (std::int64_t epoch = 0; epoch < s_.epochs; ++epoch) {
      for (std::int64_t first = 0; first < s_.n_train; first += s_.batch) {
        std::vector<Floats> gradients;
        gradients.reserve(parameters.size());
        for (const Floats& values : parameters) gradients.emplace_back(values.size());
        for (std::int64_t row = first; row < first + s_.batch; ++row)
          add_gradients(images[row], labels[row], gradients);
        step(gradients);
      }
    }
  }

  [[nodiscard]] Word predict(const Floats& image) const {
    const Floats scores = layer(hidden(scaled(image)), 2);
    return static_cast<Word>(std::ranges::max_element(scores) - scores.begin());
  }

  std::vector<Floats> parameters;  // w1, b1, w2, b2

 private:
  static Floats scaled(Floats image) {
    for (float& pixel : image) pixel = (pixel * 4) - 0.5F;
    return image;
  }

  [[nodiscard]] Floats layer(const Floats& in, std::size_t weights) const {
    Floats out(parameters[weights + 1].size());
    for (std::size_t j = 0; j < out.size(); ++j) {
      for (std::size_t i = 0; i < in.size(); ++i)
        out[j] += in[i] * parameters[weights][(i * out.size()) + j];
      out[j] += parameters[weights + 1][j];
    }
    return out;
  }

  [[nodiscard]] Floats hidden(const Floats& in) const {
    Floats out = layer(in, 0);
    for (float& value : out) value = value > 0 ? value : 0;
    return out;
  }

  void add_gradients(const Floats& image, Word label, std::vector<Floats>& gradients) const {
    const Floats x = scaled(image);
    const Floats h = hidden(x);
    Floats error = layer(h, 2);
    error[label] -= 1;
    Floats back(h.size());
    for (std::size_t j = 0; j < h.size(); ++j) {
      for (std::size_t c = 0; c < 10 && h[j] > 0; ++c)
        back[j] += error[c] * parameters[2][(10 * j) + c];
    }
    for (const auto& [in, delta, weights] : {std::tuple(x, back, 0), std::tuple(h, error, 2)}) {
      for (std::size_t j = 0; j < delta.size(); ++j) {
        for (std::size_t i = 0; i < in.size(); ++i)
          gradients[weights][(i * delta.size()) + j] += in[i] * delta[j];
        gradients[weights + 1][j] += delta[j];
      }
    }
  }

  void step(const std::vector<Floats>& gradients) {
    const auto rate = static_cast<float>(s_.learning_rate / static_cast<double>(s_.batch));
    power1_ *= 0.9F;
    power2_ *= 0.999F;
    for (std::size_t p = 0; p < parameters.size(); ++p) {
      for (std::size_t i = 0; i < parameters[p].size(); ++i) {
        const float g = gradients[p][i];
        const float mean = means_[p][i] = (0.9F * means_[p][i]) + (0.1F * g);
        const float square = squares_[p][i] = (0.999F * squares_[p][i]) + (0.001F * g * g);
        const float variance = square / (1 - static_cast<float>(power2_));
        float root = variance + 1e-6F;
        for (std::int64_t n = 0; n < s_.nr_iterations; ++n)
          root = 0.5F * (root + (variance / root));
        parameters[p][i] -=
            s_.optimizer == "sgd"
                ? rate * g
                : rate * (mean / (1 - static_cast<float>(power1_))) / (root + 1e-8F);
      }
    }
  }

  MlpSettings s_;
  std::vector<Floats> means_, squares_;
  double power1_ = 1, power2_ = 1;
};

std::vector<Word> words_of(const Floats& values) {
  std::vector<Word> words;
  for (const float value : values) words.push_back(grid::to_word(value));
  return words;
}

class TinyMlp : public testing::TestWithParam<std::string> {};

TEST_P(TinyMlp, EqualsAPlainLearnerOnEveryWeightAndPrediction) {
  const MlpSettings settings{.features = 5,
                             .width = 19,
                             .epochs = 4,
                             .batch = 6,
                             .n_train = 24,
                             .n_test = 40,
                             .learning_rate = 0.3,
                             .seed = 7,
                             .optimizer = GetParam(),
                             .nr_iterations = 5};
  std::mt19937 random(3);
  std::vector<Floats> images(64, Floats(5));
  std::vector<Word> labels(24);
  std::vector<Word> input;
  for (Word& label : labels) label = random() % 10;
  for (Floats& image : images) {
    for (float& pixel : image) pixel = static_cast<float>(random() % 256) / 255;
    if (&image == &images[24]) input.append_range(labels);
    input.append_range(words_of(image));
  }
  PlainLearner learner(settings);
  learner.train(images, labels);
  std::vector<Word> predictions;
  for (const Floats& image : std::span(images).subspan(24))
    predictions.push_back(learner.predict(image));
  EXPECT_GT(std::ranges::max(predictions), std::ranges::min(predictions));

  const grid::Program program = mlp_program(settings);
  for (const auto strategy :
       {grid::Strategy::scalar, grid::Strategy::fastest, grid::Strategy::eager}) {
    const grid::RunResult result = grid::Executable(program, strategy).run(input, true);
    EXPECT_EQ(result.output, predictions);
    for (std::size_t index = 0; const std::string name : {"w1", "b1", "w2", "b2"}) {
      const grid::Region& region = *std::ranges::find(program.regions, name, &grid::Region::name);
      EXPECT_THAT(std::span(result.memory).subspan(region.first_address, region.words),
                  testing::ElementsAreArray(words_of(learner.parameters[index++])));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Mlp, TinyMlp, testing::Values("sgd", "adam"));

TEST(Mlp, PresetsHaveTheirPublishedScores) {
  EXPECT_EQ(grid::score_program(mlp_program(mlp_preset("small60"))).cost,
            (grid::Cost{242'990'182'992, 3'073'508'456}));
  EXPECT_EQ(grid::score_program(mlp_program(mlp_preset("medium96"))).cost,
            (grid::Cost{437'180'228'679'904, 3'740'014'858'820}));
}

TEST(Mlp, ASeedChangesTheWeightsAndNoCost) {
  MlpSettings settings = mlp_preset("small60");
  const grid::Program first = mlp_program(settings);
  settings.seed = Uint128{1} << 100;
  const grid::Program second = mlp_program(settings);
  const std::size_t first_weight = (2 * first.regions.size()) + 15;
  EXPECT_EQ(first.nodes[first_weight].imm, 0x3E976476U);
  EXPECT_NE(second.nodes[first_weight].imm, first.nodes[first_weight].imm);
  EXPECT_EQ(grid::cost_of(second), grid::cost_of(first));
}

TEST(Mlp, RefusesSettingsOutOfRange) {
  const auto refusal = [](auto field, auto value) {
    MlpSettings settings = mlp_preset("small60");
    settings.*field = value;
    return grid::refusal_of([&] { return mlp_program(settings); });
  };
  EXPECT_THAT(refusal(&MlpSettings::batch, 7), testing::HasSubstr("does not divide"));
  EXPECT_THAT(refusal(&MlpSettings::width, 0), testing::HasSubstr("width is 0"));
  EXPECT_THAT(refusal(&MlpSettings::width, 100'000'000), testing::HasSubstr("over the limit"));
  EXPECT_THAT(refusal(&MlpSettings::learning_rate, NAN), testing::HasSubstr("finite"));
}

}  // namespace
}  // namespace tandem::learn

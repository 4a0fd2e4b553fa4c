#include <cmath>

#include "core/error.h"
#include "grid/placement.h"
#include "learn/mlp.h"
#include "learn/mnist.h"

namespace tandem::learn {

MlpSettings mlp_preset(std::string_view name) {
  if (name == "small60")
    return {.features = 9,
            .width = 32,
            .epochs = 300,
            .batch = 25,
            .n_train = 1000,
            .n_test = 1000,
            .learning_rate = 0.2};
  if (name == "medium96")
    return {.features = 81,
            .width = 512,
            .epochs = 200,
            .batch = 25,
            .n_train = 10'000,
            .n_test = 10'000,
            .learning_rate = 0.1};
  bad_input("unknown preset {:?}; the presets are small60 and medium96", name);
}

void validate(const MlpSettings& s) {
  const auto require_range = [](std::string_view name, std::int64_t value, std::int64_t max) {
    if (value < 1 || value > max) bad_input("{} is {}, but must be in 1..{}", name, value, max);
  };
  require_range("features", s.features, grid::kMaxWords);
  require_range("width", s.width, grid::kMaxWords);
  require_range("epochs", s.epochs, grid::kMaxInstructions);
  require_range("batch", s.batch, grid::kMaxWords);
  require_range("n_train", s.n_train, grid::kMaxWords);
  require_range("n_test", s.n_test, grid::kMaxInstructions);
  require_range("nr_iterations", s.nr_iterations, kMaxNewtonSteps);
  if (s.n_train % s.batch != 0)
    bad_input("batch is {}, which does not divide n_train, {}", s.batch, s.n_train);
  if (!std::isfinite(s.learning_rate) || s.learning_rate <= 0)
    bad_input("learning_rate is {}, but must be finite and positive", s.learning_rate);
  if (s.optimizer != "sgd" && s.optimizer != "adam")
    bad_input("optimizer is {:?}, but must be sgd or adam", s.optimizer);
  const Uint128 corrections = s.optimizer == "adam" ? 2 * static_cast<Uint128>(s.epochs) *
                                                          static_cast<Uint128>(s.n_train / s.batch)
                                                    : 0;
  const Uint128 literals = static_cast<Uint128>((s.features + kDigits) * s.width) + corrections;
  if (literals > kMaxMlpLiterals) {
    bad_input("the initial weights and bias corrections would be {} literals, over the limit of {}",
              literals, kMaxMlpLiterals);
  }
}

Json to_json(const MlpSettings& s) {
  return {{"features", s.features},
          {"width", s.width},
          {"epochs", s.epochs},
          {"batch", s.batch},
          {"n_train", s.n_train},
          {"n_test", s.n_test},
          {"learning_rate", s.learning_rate},
          {"seed", exact_count(s.seed)},
          {"optimizer", s.optimizer},
          {"nr_iterations", s.nr_iterations}};
}

}  // namespace tandem::learn

// The benchmark's reference learner: a ReLU network with one hidden layer, trained on squared
// error.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/json.h"
#include "grid/program.h"

namespace tandem::learn {

/// Each initial weight and each of Adam's bias corrections is an instruction of its own.
inline constexpr std::int64_t kMaxMlpLiterals = 4'000'000;
inline constexpr std::int64_t kMaxNewtonSteps = 10'000;

struct MlpSettings {
  std::int64_t features = 0;
  std::int64_t width = 0;  // hidden units
  std::int64_t epochs = 0;
  std::int64_t batch = 0;  // divides n_train
  std::int64_t n_train = 0;
  std::int64_t n_test = 0;
  double learning_rate = 0;
  Uint128 seed = 101;               // of the initial weights; it changes no cost
  std::string optimizer = "sgd";    // or "adam"
  std::int64_t nr_iterations = 12;  // Newton steps for Adam's square root
};

/// "small60" or "medium96". Throws InputError for any other name.
[[nodiscard]] MlpSettings mlp_preset(std::string_view name);

/// Throws InputError for settings out of range.
void validate(const MlpSettings& settings);

[[nodiscard]] Json to_json(const MlpSettings& settings);

/// Validates the settings, and records them as the program's metadata.
[[nodiscard]] grid::Program mlp_program(const MlpSettings& settings);

}  // namespace tandem::learn

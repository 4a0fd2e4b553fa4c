#include "cli/command.h"
#include "core/error.h"
#include "grid/format.h"
#include "learn/mlp.h"

namespace tandem::cli {
namespace {

class GridMlp : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.add("preset,--preset", preset_, "Start from a published learner's settings")
        .choices({"small60", "medium96"});
    for (Size& size : sizes_) arguments.add(size.option, size.value, size.help);
    arguments.add("--learning-rate", learning_rate_, "The rate for a whole batch");
    arguments.add("--seed", seed_, "The seed of the initial weights, below 2^128").shown_as("UINT");
    arguments.add("--optimizer", optimizer_, "How weights are updated").choices({"sgd", "adam"});
    arguments.add("--nr-iterations", nr_iterations_, "Newton steps in Adam's square root");
    arguments.add("-o,--output", file_, "The program; gzipped if its name ends in .gz")
        .shown_as("FILE")
        .required();
  }

  Exit run(const Output& output) override {
    const grid::Program program = learn::mlp_program(settings());
    grid::write_program(file_, program);
    output.print({{"program", file_.string()},
                  {"program_words", program.words},
                  {"input_words", program.input_words},
                  {"output_words", program.output_words}},
                 fmt::format("Wrote {}: it receives {} words and sends {}\n", file_.string(),
                             with_commas(program.input_words), with_commas(program.output_words)));
    return kDone;
  }

 private:
  using Settings = learn::MlpSettings;

  struct Size {
    std::string option;
    std::string help;
    std::int64_t Settings::* field;
    std::optional<std::int64_t> value;
  };

  [[nodiscard]] Settings settings() const {
    Settings settings = preset_.empty() ? Settings{} : learn::mlp_preset(preset_);
    const auto take = [&](std::string_view option, const auto& value, auto& field) {
      if (!value && preset_.empty()) bad_input("{} is required without --preset", option);
      field = value.value_or(field);
    };
    for (const Size& size : sizes_) take(size.option, size.value, settings.*size.field);
    take("--learning-rate", learning_rate_, settings.learning_rate);
    settings.seed = seed();
    settings.optimizer = optimizer_;
    settings.nr_iterations = nr_iterations_;
    return settings;
  }

  /// The standard library parses only 64 bits.
  [[nodiscard]] Uint128 seed() const {
    Uint128 seed = 0;
    bool is_valid = !seed_.empty();
    for (const char digit : seed_) {
      is_valid &= digit >= '0' && digit <= '9' && !__builtin_mul_overflow(seed, 10, &seed) &&
                  !__builtin_add_overflow(seed, digit - '0', &seed);
    }
    if (!is_valid) bad_input("--seed: {:?} is not a whole number from 0 to 2^128 - 1", seed_);
    return seed;
  }

  std::string preset_;
  std::vector<Size> sizes_ = {
      {"--features", "Pixels in an image", &Settings::features},
      {"--width", "Hidden units", &Settings::width},
      {"--epochs", "Passes over the training images", &Settings::epochs},
      {"--batch", "Images in one update; it divides --n-train", &Settings::batch},
      {"--n-train", "Training images", &Settings::n_train},
      {"--n-test", "Test images", &Settings::n_test}};
  std::optional<double> learning_rate_;
  std::string seed_ = fmt::to_string(Settings{}.seed);
  std::string optimizer_ = Settings{}.optimizer;
  std::int64_t nr_iterations_ = Settings{}.nr_iterations;
  fs::path file_;
};

const Registration<GridMlp> grid_mlp_command(
    {.name = "grid mlp",
     .summary = "Write a program that trains a small network and labels test images",
     .example = "tandem grid mlp --preset small60 -o small60.json.gz"});

}  // namespace
}  // namespace tandem::cli

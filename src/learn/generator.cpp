#include "learn/generator.h"

#include "core/cache.h"
#include "core/error.h"
#include "core/installation.h"
#include "core/knobs.h"
#include "core/sandbox.h"
#include "core/text.h"
#include "grid/format.h"
#include "grid/optimize/optimize.h"
#include "grid/plan/file.h"
#include "learn/gaussian.h"
#include "learn/mlp.h"

namespace tandem::learn {
namespace {

constexpr Limits kGeneratorLimits{.cpu_seconds = 60,
                                  .memory_bytes = std::size_t{4} << 30,
                                  .file_bytes = std::size_t{256} << 20,
                                  .output_bytes = std::size_t{256} << 20,
                                  .idle_seconds = 20};

/// The knobs' values. Each that a built-in learner reads is taken out, so that a misspelt one is
/// noticed.
class KnobValues {
 public:
  KnobValues(const FileTree& machine, const fs::path& folder)
      : file_((folder / kKnobsFile).string()) {
    for (const Knob& knob : read_knobs(machine, folder)) values_[knob.name] = knob.value;
  }

  [[nodiscard]] const Json& all() const { return values_; }

  /// Leaves `value` as it is if there is no such knob.
  template <class Value>
  void take(const std::string& name, Value& value) {
    known_.push_back(name);
    if (!values_.contains(name)) return;
    const Json& given = values_[name];
    const bool fits =
        std::is_integral_v<Value>
            ? given.is_number_integer()
            : (std::is_floating_point_v<Value> ? given.is_number() : given.is_string());
    if (!fits) bad_input("{}: {} cannot be {}", file_, name, to_text(given));
    value = given.get<Value>();
    values_.erase(name);
  }

  std::string take_choice(const std::string& name, const std::vector<std::string>& allowed) {
    std::string value = allowed.front();
    take(name, value);
    if (!std::ranges::contains(allowed, value))
      bad_input("{}: {} cannot be {:?}: {}", file_, name, value, suggest(value, allowed));
    return value;
  }

  void require_all_taken() const {
    if (values_.empty()) return;
    const std::string name = values_.begin().key();
    bad_input("{}: the learner has no knob {}: {}", file_, name, suggest(name, known_));
  }

 private:
  std::string file_;
  Json values_ = Json::object();
  std::vector<std::string> known_;
};

grid::plan::Runnable built_in_learner(KnobValues& knobs, const Tier& tier) {
  if (knobs.take_choice("LEARNER", {"gaussian", "mlp"}) == "gaussian") {
    GaussianSettings settings;
    knobs.take("TRAIN_IMAGES", settings.train_images);
    knobs.take("GROUP", settings.group);
    knobs.take("TILES", settings.tiles);
    knobs.require_all_taken();
    return gaussian_learner(settings);
  }
  MlpSettings settings = mlp_preset(tier.name == "small" ? "small60" : "medium96");
  settings.features = tier.features();
  settings.n_train = tier.train;
  settings.n_test = tier.test;
  auto seed = static_cast<std::uint64_t>(settings.seed);
  knobs.take("WIDTH", settings.width);
  knobs.take("EPOCHS", settings.epochs);
  knobs.take("BATCH", settings.batch);
  knobs.take("LEARNING_RATE", settings.learning_rate);
  knobs.take("SEED", seed);
  knobs.take("OPTIMIZER", settings.optimizer);
  knobs.take("NR_ITERATIONS", settings.nr_iterations);
  knobs.require_all_taken();
  settings.seed = seed;
  return mlp_program(settings);
}

std::string json_of(const grid::plan::Runnable& learner) {
  const auto* program = std::get_if<grid::Program>(&learner);
  return program != nullptr ? grid::program_json(*program)
                            : grid::plan::plan_json(std::get<grid::plan::Plan>(learner));
}

std::string run_generator(const FileTree& machine, const Json& knobs, const Tier& tier,
                          const fs::path& shown_folder) {
  require_sandbox("running a learner's generator");
  const ScratchFolder folder;
  write_tree(folder.path(), machine);
  const Json request = {{"tier", tier.name},
                        {"features", tier.features()},
                        {"n_train", tier.train},
                        {"n_test", tier.test},
                        {"knobs", knobs}};
  // A fixed hash seed makes the order of sets, and so the program, the same on every run.
  Outcome outcome =
      run(sandboxed({.argv = {tool("python3"), "-B", "-s", kGeneratorFile},
                     .folder = folder.path(),
                     .environment = {{"PYTHONHASHSEED", "0"}, {"OPENBLAS_NUM_THREADS", "1"}},
                     .limits = kGeneratorLimits}),
          to_text(request));
  if (outcome.ok()) return std::move(outcome.out);
  const std::string said = replace_all(outcome.err, folder.path().string(), shown_folder.string());
  bad_input("{} {}\n{}", (shown_folder / kGeneratorFile).string(), outcome.ending(),
            excerpt(trim(said), 4000));
}

}  // namespace

std::string generate_learner(const FileTree& machine, const Tier& tier,
                             const fs::path& shown_folder) {
  KnobValues knobs(machine, shown_folder);
  const std::string goal = knobs.take_choice("OPTIMIZE", {"no", "energy", "time"});
  std::string text = machine.contains(kGeneratorFile)
                         ? run_generator(machine, knobs.all(), tier, shown_folder)
                         : json_of(built_in_learner(knobs, tier));
  if (goal == "no") return text;
  const grid::plan::OptimizeOptions options{.goal = goal == "time" ? grid::plan::Goal::time
                                                                   : grid::plan::Goal::energy};
  return json_of(optimize(grid::plan::read_scored(grid::Document("the learner", text)), options)
                     .best->runnable);
}

}  // namespace tandem::learn

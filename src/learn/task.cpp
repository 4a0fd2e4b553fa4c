#include "learn/task.h"

#include <cmath>
#include <mutex>
#include <random>

#include "core/error.h"
#include "core/hash.h"
#include "core/installation.h"
#include "core/settings.h"
#include "grid/parallel.h"
#include "learn/accuracy.h"
#include "learn/disguise.h"
#include "learn/generator.h"

namespace tandem::learn {
namespace {

constexpr double kMaxDisguisedPoints = 2;

// A search's seeds are below this and accept's are above it.
constexpr std::uint64_t kFirstAcceptSeed = std::uint64_t{1} << 40;

// An instruction costs under 2^19 fJ, so this keeps a cost within 64 bits.
constexpr std::int64_t kMostInstructions = std::int64_t{1} << 44;

/// design.toml.
struct Rules {
  Tier tier;
  double threshold_percent = 0;
  double search_margin_points = 0;
  std::uint64_t search_seed = 0;
  std::uint64_t max_instructions = 0;
  LabelOrder order = LabelOrder::before_test_images;
};

Rules read_rules(const TargetSpec& spec) {
  const Settings file =
      Settings::parse(spec.files.at("design.toml"), fs::path(spec.name) / "design.toml");
  file.allow_only({"format", "kind", "tier", "threshold", "search_margin", "search_seed",
                   "max_instructions", "labels_last"});
  // The original tier has one fixed draw, so there would be none left for accept.
  Rules rules{
      .tier = tier_named(file.at("tier").choice({"small", "medium"})),
      .threshold_percent = file.at("threshold").number(0, 100),
      .search_seed =
          static_cast<std::uint64_t>(file.at("search_seed").integer(0, kFirstAcceptSeed / 2)),
      .max_instructions =
          static_cast<std::uint64_t>(file.at("max_instructions").integer(1, kMostInstructions))};
  if (const Settings* margin = file.find("search_margin"))
    rules.search_margin_points = margin->number(0, 100);
  if (const Settings* last = file.find("labels_last"); last != nullptr && last->flag())
    rules.order = LabelOrder::last;
  return rules;
}

std::uint64_t fresh_seed() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>(kFirstAcceptSeed,
                                                      kFirstAcceptSeed << 12)(device);
}

void check_files(const FileTree& machine, const fs::path& folder) {
  for (const auto& [path, bytes] : machine) {
    if (path == kKnobsFile || path.ends_with(".md") ||
        (path.ends_with(".py") && machine.contains(kGeneratorFile)))
      continue;
    bad_input("{}: a learner is {}, notes in Markdown, and {} with its Python modules",
              (folder / path).string(), kKnobsFile, kGeneratorFile);
  }
}

/// One candidate's way through the gates. An InputError in any is its rejection there.
class Trial {
 public:
  Trial(const Rules& rules, const Dataset& dataset, const EvaluationOptions& options,
        std::uint64_t first_seed)
      : rules_(rules),
        dataset_(dataset),
        options_(options),
        draws_{.first_seed = first_seed, .order = rules.order} {}

  Evaluation run(const FileTree& machine) {
    try {
      return run_gates(machine);
    } catch (const InputError& error) {
      return {.rejection = Rejection{.gate = gate_, .reason = error.what()},
              .report = {{"status", "rejected"}, {"gate", gate_}, {"reason", error.what()}},
              .log = error.what()};
    }
  }

 private:
  void enter(const std::string& gate) {
    gate_ = gate;
    if (options_.on_gate) options_.on_gate(gate);
  }

  Evaluation run_gates(const FileTree& machine) {
    enter("policy");
    check_files(machine, options_.machine_folder);

    enter("build");
    const std::string text = generate_learner(machine, rules_.tier, options_.machine_folder);
    const auto learner = grid::load_computation(grid::Document("the learner", text));
    require_tier(*learner, rules_.tier, "the learner");
    const grid::Score score = learner->score();
    if (score.instructions > rules_.max_instructions) {
      bad_input("the learner runs {} instructions, over the task's limit of {}",
                with_commas(score.instructions), with_commas(rules_.max_instructions));
    }
    const grid::Runner runner = learner->runner();

    enter("accuracy");
    const Accuracy accuracy = measure_accuracy({&runner, 1}, dataset_, draws_);
    check_threshold(accuracy);

    enter("literals");
    const std::string digest = sha256(text);
    const double disguised = disguised_percent(runner, digest);
    if (std::abs(disguised - accuracy.mean_percent()) > kMaxDisguisedPoints) {
      bad_input(
          "accuracy goes from {:.2f}% to {:.2f}% when the classes{} are secretly permuted. It must "
          "stay within {} points: "
          "everything must be learnt from the tape",
          accuracy.mean_percent(), disguised,
          rules_.tier.name == "small" ? " and pixel positions" : "", kMaxDisguisedPoints);
    }
    return measurement(score, accuracy, disguised, digest);
  }

  void check_threshold(const Accuracy& accuracy) const {
    const double margin = options_.scope == Scope::accept ? 0 : rules_.search_margin_points;
    const double share =
        (rules_.threshold_percent + margin) * static_cast<double>(accuracy.total()) / 100;
    const auto needed =
        static_cast<std::uint64_t>(std::ceil(share - 1e-6));  // 67.1 is not exact in binary
    if (accuracy.correct() >= needed) return;
    bad_input("{} of {} correct ({:.2f}%) on dataset seeds from {}, but {} are needed ({}%{})",
              with_commas(accuracy.correct()), with_commas(accuracy.total()),
              accuracy.mean_percent(), draws_.first_seed, with_commas(needed),
              rules_.threshold_percent,
              margin > 0 ? fmt::format(", and the search's margin of {}", margin) : "");
  }

  /// The permutations come from the learner's own hash, so a result repeats, yet no learner can be
  /// built for its own.
  [[nodiscard]] double disguised_percent(const grid::Runner& runner,
                                         const std::string& digest) const {
    const Uint128 secret = std::stoull(digest.substr(0, 16), nullptr, 16) ^ options_.seed;
    Accuracy accuracy{.tier = rules_.tier, .draws = std::vector<DrawResult>(rules_.tier.draws)};
    grid::parallel_for(accuracy.draws.size(), [&](std::size_t index) {
      Random random((secret << 64) + index);
      const Draw draw = disguised(dataset_.draw(draws_.first_seed + index, draws_.order),
                                  rules_.tier, draws_.order, random);
      accuracy.draws[index].correct = count_correct(runner(draw.input, false).output, draw.labels);
    });
    return accuracy.mean_percent();
  }

  [[nodiscard]] Evaluation measurement(const grid::Score& score, const Accuracy& accuracy,
                                       double disguised, const std::string& digest) const {
    const auto energy = static_cast<std::uint64_t>(score.cost.energy_fj);
    const auto cycles = static_cast<std::uint64_t>(score.cost.cycles);
    const auto rounded = [](double percent) { return std::round(100 * percent) / 100; };
    Json report = {{"status", "measured"},
                   {"energy_fj", energy},
                   {"cycles", cycles},
                   {"instructions", exact_count(score.instructions)},
                   {"correct", accuracy.correct()},
                   {"total", accuracy.total()},
                   {"mean_percent", rounded(accuracy.mean_percent())},
                   {"deviation_points", rounded(*accuracy.deviation_points())},
                   {"permuted_percent", rounded(disguised)},
                   {"first_seed", draws_.first_seed},
                   {"learner_sha256", digest},
                   {"draws", to_json(accuracy)["draws"]},
                   {"breakdown", grid::to_json(score)["breakdown"]}};
    if (!accuracy.is_authentic)
      report["notes"] = {"the data has MNIST's shape, but not its checksum"};
    return {.primary = {{.name = "energy_fj", .value = energy}},
            .secondary = {{.name = "cycles", .value = cycles}},
            .report = std::move(report)};
  }

  const Rules& rules_;
  const Dataset& dataset_;
  const EvaluationOptions& options_;
  DrawSettings draws_;
  std::string gate_;
};

class GridTask final : public Target {
 public:
  explicit GridTask(const TargetSpec& spec)
      : name_(spec.name), rules_(read_rules(spec)), mnist_folder_(spec.options.value("mnist", "")) {
    for (const auto& [path, text] : spec.files) {
      if (!path.starts_with("machine/")) frozen_[path] = text;
    }
  }

  [[nodiscard]] Evaluation evaluate(const FileTree& machine,
                                    const EvaluationOptions& options) const override {
    return Trial(rules_, dataset(), options,
                 options.scope == Scope::accept ? accept_seed_ : rules_.search_seed)
        .run(machine);
  }

  [[nodiscard]] std::vector<std::string> secondary_names() const override { return {"cycles"}; }
  [[nodiscard]] std::string primary_unit() const override { return "energy_fj"; }

  [[nodiscard]] FileTree documents() const override {
    FileTree documents = frozen_;
    for (const std::string page :
         {"docs/grid-tasks.md", "docs/grid-format.md", "docs/grid-plans.md"}) {
      if (fs::exists(share_folder() / page)) documents[page] = read_file(share_folder() / page);
    }
    return documents;
  }

  [[nodiscard]] std::vector<AgentTool> tools() const override {
    return {{.name = "score",
             .description = "Generate your learner and give its exact energy and time, by region "
                            "and loop, without running it on any data.",
             .input_schema = {{"type", "object"},
                              {"additionalProperties", false},
                              {"properties", Json::object()}},
             .call = [this](const FileTree& machine, const Json& /*arguments*/) {
               const std::string text = generate_learner(machine, rules_.tier, "machine");
               grid::Score score =
                   grid::load_computation(grid::Document("the learner", text))->score();
               score.details = Json::object();
               return grid::to_json(score);
             }}};
  }

  [[nodiscard]] std::vector<std::string> angles() const override {
    return {
        "Move less: work on words near the ports that they arrive at, and drop those that are not "
        "needed there.",
        "Make labelling cheaper: fewer terms for each test image, or work that the classes share.",
        "Make training cheaper: fewer images, or fewer updates for each.",
        "Buy accuracy cheaply with better features, and then spend the margin on energy."};
  }

  [[nodiscard]] FileTree export_files(const FileTree& machine) const override {
    return {{"learner.json", generate_learner(machine, rules_.tier, "machine")}};
  }

 private:
  const Dataset& dataset() const {
    if (mnist_folder_.empty())
      bad_input("{} is a grid task, so it needs --mnist DIR, the folder that holds MNIST", name_);
    const std::scoped_lock lock(loading_);
    if (!dataset_) dataset_.emplace(mnist_folder_, rules_.tier);
    return *dataset_;
  }

  std::string name_;
  Rules rules_;
  FileTree frozen_;
  fs::path mnist_folder_;
  std::uint64_t accept_seed_ =
      fresh_seed();  // from no option or file, so that nothing can be tuned to it
  mutable std::mutex loading_;
  mutable std::optional<Dataset> dataset_;
};

}  // namespace

std::unique_ptr<Target> open_grid_task(const TargetSpec& spec) {
  return std::make_unique<GridTask>(spec);
}

}  // namespace tandem::learn

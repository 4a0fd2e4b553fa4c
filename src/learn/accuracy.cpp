#include "learn/accuracy.h"

#include <cmath>
#include <numeric>

#include "core/error.h"
#include "core/hash.h"
#include "core/interrupt.h"
#include "core/progress.h"
#include "core/text.h"
#include "grid/parallel.h"
#include "grid/tape.h"

namespace tandem::learn {
namespace {

constexpr std::string_view kDrawMark = "{d}";

std::uint32_t draw_count(const Tier& tier, const DrawSettings& settings) {
  const std::uint32_t draws = settings.draws == 0 ? tier.draws : settings.draws;
  if (draws > kMaxDraws) bad_input("{} draws are over the limit of {}", draws, kMaxDraws);
  if (settings.first_seed > UINT64_MAX - (draws - 1))
    bad_input("the last draw's seed would not fit in 64 bits");
  return draws;
}

}  // namespace

std::uint64_t Accuracy::correct() const {
  std::uint64_t sum = 0;
  for (const DrawResult& draw : draws) sum += draw.correct;
  return sum;
}

double Accuracy::mean_percent() const {
  return 100.0 * static_cast<double>(correct()) / static_cast<double>(total());
}

std::optional<double> Accuracy::deviation_points() const {
  if (draws.size() < 2) return std::nullopt;
  const double mean = mean_percent();
  double squares = 0;
  for (const DrawResult& draw : draws)
    squares += std::pow((100.0 * static_cast<double>(draw.correct) / tier.test) - mean, 2);
  return std::sqrt(squares / static_cast<double>(draws.size() - 1));
}

std::vector<std::uint32_t> Accuracy::thresholds_met() const {
  std::vector<std::uint32_t> met = tier.thresholds;
  std::erase_if(met, [&](std::uint32_t percent) { return correct() < needed_for(percent); });
  return met;
}

Json to_json(const Accuracy& accuracy) {
  Json draws = Json::array();
  for (const DrawResult& draw : accuracy.draws) {
    draws.push_back({{"draw", draws.size()},
                     {"seed", draw.seed},
                     {"correct", draw.correct},
                     {"total", accuracy.tier.test},
                     {"input_sha256", draw.input_sha256},
                     {"labels_sha256", draw.labels_sha256},
                     {"output_sha256", draw.output_sha256}});
  }
  Json thresholds = Json::array();
  for (const std::uint32_t percent : accuracy.tier.thresholds) {
    const std::uint64_t needed = accuracy.needed_for(percent);
    thresholds.push_back(
        {{"percent", percent}, {"needed", needed}, {"met", accuracy.correct() >= needed}});
  }
  const std::optional<double> deviation = accuracy.deviation_points();
  return {{"tier", accuracy.tier.name},
          {"correct", accuracy.correct()},
          {"total", accuracy.total()},
          {"mean_percent", accuracy.mean_percent()},
          {"deviation_points", deviation ? Json(*deviation) : Json()},
          {"thresholds", thresholds},
          {"authentic_mnist", accuracy.is_authentic},
          {"official", accuracy.is_official()},
          {"draws", draws}};
}

void require_tier(const grid::Computation& computation, const Tier& tier, std::string_view name) {
  const auto fits = [&](const Tier& candidate) {
    return computation.input_words() == candidate.input_words() &&
           computation.output_words() == candidate.test;
  };
  if (fits(tier)) return;
  const auto other = std::ranges::find_if(tiers(), fits);
  bad_input(
      "{}: wrong tier: it receives {} words and sends {}, but the {} tier gives {} and takes {}{}",
      name, computation.input_words(), computation.output_words(), tier.name, tier.input_words(),
      tier.test, other == tiers().end() ? "" : fmt::format("; it fits the {} tier", other->name));
}

std::vector<fs::path> program_files(const std::string& pattern, const Tier& tier,
                                    const DrawSettings& settings) {
  std::vector<fs::path> files(pattern.contains(kDrawMark) ? draw_count(tier, settings) : 1);
  for (std::size_t draw = 0; draw < files.size(); ++draw)
    files[draw] = replace_all(pattern, kDrawMark, std::to_string(draw));
  return files;
}

std::uint64_t count_correct(std::span<const grid::Word> output,
                            std::span<const grid::Word> labels) {
  std::uint64_t correct = 0;
  for (std::size_t index = 0; index < std::min(output.size(), labels.size()); ++index)
    correct += output[index] == labels[index] ? 1 : 0;
  return correct;
}

Accuracy measure_accuracy(std::span<const grid::Runner> runners, const Dataset& dataset,
                          const DrawSettings& settings) {
  Accuracy accuracy{.tier = dataset.tier(),
                    .draws = std::vector<DrawResult>(draw_count(dataset.tier(), settings))};
  Background authentic([&] { return dataset.is_authentic(); });
  Progress progress("draws", accuracy.draws.size());
  grid::parallel_for(accuracy.draws.size(), [&](std::size_t index) {
    const std::uint64_t seed = settings.first_seed + index;
    const Draw draw = dataset.draw(seed, settings.order);
    const std::vector<grid::Word> output =
        runners[index % runners.size()](draw.input, false).output;
    accuracy.draws[index] = {.seed = seed,
                             .correct = count_correct(output, draw.labels),
                             .input_sha256 = sha256(grid::bytes_of(draw.input)),
                             .labels_sha256 = sha256(grid::bytes_of(draw.labels)),
                             .output_sha256 = sha256(grid::bytes_of(output))};
    progress.advance();
  });
  accuracy.is_authentic = authentic.get();
  return accuracy;
}

Accuracy measure_accuracy(const std::string& pattern, const fs::path& mnist_folder,
                          const Tier& tier, const DrawSettings& settings) {
  Background dataset([&] { return Dataset(mnist_folder, tier); });
  std::vector<grid::Runner> runners;
  for (const fs::path& file : program_files(pattern, tier, settings)) {
    const auto computation = grid::load_computation(file);
    require_tier(*computation, tier, file.string());
    runners.push_back(computation->runner());
  }
  return measure_accuracy(runners, dataset.get(), settings);
}

}  // namespace tandem::learn

// Runs the very program that was scored on the benchmark's draws, and applies its accuracy rule.
#pragma once

#include <string>
#include <vector>

#include "grid/computation.h"
#include "learn/protocol.h"

namespace tandem::learn {

inline constexpr std::uint32_t kMaxDraws = 10'000;

struct DrawSettings {
  std::uint64_t first_seed = 0;  // draw d has this dataset seed plus d
  std::uint32_t draws = 0;       // 0 for as many as the tier asks
  LabelOrder order = LabelOrder::before_test_images;
};

struct DrawResult {
  std::uint64_t seed = 0;
  std::uint64_t correct = 0;
  std::string input_sha256;
  std::string labels_sha256;
  std::string output_sha256;
};

struct Accuracy {
  Tier tier;
  std::vector<DrawResult> draws;
  bool is_authentic = false;  // the data was MNIST, byte for byte

  [[nodiscard]] std::uint64_t correct() const;
  [[nodiscard]] std::uint64_t total() const { return draws.size() * tier.test; }
  [[nodiscard]] double mean_percent() const;

  /// The sample standard deviation of the draws, in percentage points; nothing for a single draw.
  [[nodiscard]] std::optional<double> deviation_points() const;

  /// The count of correct predictions that a threshold in percent asks of these draws.
  [[nodiscard]] std::uint64_t needed_for(std::uint32_t percent) const {
    return total() * percent / 100;
  }
  [[nodiscard]] std::vector<std::uint32_t> thresholds_met() const;

  /// Whether this is a result under the benchmark's rule: its data, and its number of draws.
  [[nodiscard]] bool is_official() const { return is_authentic && draws.size() == tier.draws; }
};

[[nodiscard]] Json to_json(const Accuracy& accuracy);

/// Throws InputError, naming `name`, unless the computation's tapes are the tier's.
void require_tier(const grid::Computation& computation, const Tier& tier, std::string_view name);

/// The files that a PROGRAM argument stands for: itself, or with `{d}` in it one for each draw.
[[nodiscard]] std::vector<fs::path> program_files(const std::string& pattern, const Tier& tier,
                                                  const DrawSettings& settings);

[[nodiscard]] std::uint64_t count_correct(std::span<const grid::Word> output,
                                          std::span<const grid::Word> labels);

/// `runners` has one for all the draws, or one for each.
[[nodiscard]] Accuracy measure_accuracy(std::span<const grid::Runner> runners,
                                        const Dataset& dataset, const DrawSettings& settings);

/// The same from files. Every program is checked before any runs.
[[nodiscard]] Accuracy measure_accuracy(const std::string& pattern, const fs::path& mnist_folder,
                                        const Tier& tier, const DrawSettings& settings);

}  // namespace tandem::learn

// The benchmark's tiers, and how a dataset seed becomes an input tape.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "grid/machine.h"
#include "learn/mnist.h"

namespace tandem::learn {

struct Tier {
  std::string name;
  std::uint32_t side = 0;  // of the resized images
  std::uint32_t train = 0;
  std::uint32_t test = 0;
  std::uint32_t draws = 0;                // that a result is made of
  std::vector<std::uint32_t> thresholds;  // in percent correct, the hardest first

  /// Whether draws sample the training file. If not, the one draw is all of both files.
  [[nodiscard]] bool is_sampled() const { return side != kMnistSide; }
  [[nodiscard]] std::uint32_t features() const { return side * side; }
  [[nodiscard]] std::uint64_t input_words() const {
    return (std::uint64_t{train + test} * features()) + train;
  }
};

[[nodiscard]] std::span<const Tier> tiers();
[[nodiscard]] std::vector<std::string> tier_names();

/// Throws InputError.
[[nodiscard]] const Tier& tier_named(std::string_view name);

/// Where the training labels are on the input tape.
enum class LabelOrder { before_test_images, last };

struct Draw {
  std::vector<grid::Word> input;
  std::vector<grid::Word> labels;  // of the test images; no program sees them
};

/// Appends an image at side x side, row by row, as FP32 words in [0, 1].
void append_resized(std::span<const std::uint8_t, kMnistPixels> image, std::uint32_t side,
                    std::vector<grid::Word>& words);

/// A tier's share of MNIST. Draws may be made from several threads.
class Dataset {
 public:
  /// Throws InputError.
  Dataset(const fs::path& mnist_folder, const Tier& tier);

  [[nodiscard]] const Tier& tier() const { return tier_; }

  /// Whether the files are the published ones, byte for byte.
  [[nodiscard]] bool is_authentic() const {
    return train_.is_authentic() && (!test_ || test_->is_authentic());
  }

  [[nodiscard]] Draw draw(std::uint64_t seed,
                          LabelOrder order = LabelOrder::before_test_images) const;

 private:
  Tier tier_;
  Images train_;
  std::optional<Images> test_;
};

}  // namespace tandem::learn

// Tandem's own learner for the small tier: one Gaussian a class, on pixels bent towards their
// square roots.
//
// The bend gains five points of accuracy over plain pixels, and the settings spend them on energy.
#pragma once

#include <cstdint>

#include "grid/plan/computation.h"

namespace tandem::learn {

struct GaussianSettings {
  /// How many training images to learn from. A plan takes those that arrive nearest the centre.
  std::int64_t train_images = 1000;

  /// With no indexed memory, an image costs an update of all ten classes. Images that are taken
  /// this many at a time share one, and of those in a group that have the same label only the last
  /// counts.
  std::int64_t group = 1;

  /// How many tiles along the ports label the test images. With 0 the result is a serialized
  /// program.
  std::int64_t tiles = 0;

  [[nodiscard]] std::int64_t images_used() const { return train_images / group * group; }
};

/// Throws InputError for settings out of range.
[[nodiscard]] grid::plan::Runnable gaussian_learner(const GaussianSettings& settings);

}  // namespace tandem::learn

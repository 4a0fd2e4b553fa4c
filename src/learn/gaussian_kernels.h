// The arithmetic of the Gaussian learner, in pieces that a program or a plan puts together.
#pragma once

#include "grid/builder.h"
#include "learn/gaussian.h"

namespace tandem::learn {

/// Of an image in the small tier.
inline constexpr std::int64_t kPixels = 9;

/// Writes into a builder. Any two with the same arguments declare the same regions, so that a
/// plan's kernels share their words.
class GaussianKernels {
 public:
  /// The upper triangle of a matrix over the pixels and a constant 1.
  static constexpr std::int64_t kMoments = (kPixels + 1) * (kPixels + 2) / 2;

  GaussianKernels(grid::Builder& builder, const GaussianSettings& settings);

  /// Sets the constants that all the others use.
  void prepare();

  /// From `train_pixels` and `train_labels` to `model`, where class c's scores are relative to
  /// class 0's.
  void train();

  /// Labels the image whose pixels start at `first_pixel`.
  void classify(const grid::Ref& first_pixel, const grid::Ref& answer);

  grid::Ref scratch;  // free between calls
  grid::Array image;  // classify() may be given this
  grid::Ref label;    // and this
  grid::Array model;  // kMoments words a class
  grid::Array train_pixels;
  grid::Array train_labels;

 private:
  [[nodiscard]] grid::Ref moment(const grid::Index& c, std::int64_t i, std::int64_t j) const;

  void transform(const grid::Ref& to, const grid::Ref& pixel);
  void add_product(const grid::Ref& sum, const grid::Ref& a, const grid::Ref& b);
  void pick_image(const grid::Index& c);
  void accumulate(const grid::Index& c);
  void invert(const grid::Index& c);
  void subtract_logarithm(const grid::Ref& from, const grid::Ref& x);
  void score(std::int64_t c);

  grid::Builder& b_;
  std::int64_t group_;
  grid::Ref sum_, score_, best_, condition_, zero_, one_, knee_, gain_;
  grid::Array digits_, group_pixels_, group_labels_;
};

}  // namespace tandem::learn

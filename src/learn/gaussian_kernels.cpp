#include "learn/gaussian_kernels.h"

#include <cmath>
#include <numbers>

#include "learn/mnist.h"

namespace tandem::learn {
namespace {

using grid::Index;
using grid::Predicate;
using grid::Ref;

constexpr std::int64_t kOne = kPixels;  // the row and column of the constant

constexpr float kKnee = 0.002F;
constexpr float kGain = 1.0F / 12;

// The sums start from these, which regularises the covariances and keeps an empty class finite.
constexpr float kRidge = 0.012F;
constexpr float kPriorCount = 0.001F;

Ref after(const Ref& first, const Index& words) {
  return {.region = first.region, .index = first.index + words};
}

}  // namespace

GaussianKernels::GaussianKernels(grid::Builder& builder, const GaussianSettings& settings)
    : b_(builder), group_(settings.group) {
  const grid::Array s = b_.region("s", 6);
  std::tie(scratch, sum_, score_, condition_, best_, label) =
      std::tuple(s[0], s[1], s[2], s[3], s[4], s[5]);
  image = b_.region("image", kPixels + 1);
  const grid::Array k = b_.region("k", 4);
  std::tie(zero_, one_, knee_, gain_) = std::tuple(k[0], k[1], k[2], k[3]);
  digits_ = b_.region("digits", kDigits);
  group_labels_ = b_.region("group_labels", group_);
  group_pixels_ = b_.region("group_pixels", group_ * kPixels);
  model = b_.region("model", kDigits * kMoments);
  train_labels = b_.region("train_labels", settings.images_used());
  train_pixels = b_.region("train_pixels", settings.images_used() * kPixels);
}

Ref GaussianKernels::moment(const Index& c, std::int64_t i, std::int64_t j) const {
  const auto [row, column] = std::minmax(i, j);
  return model[(kMoments * c) + ((row * ((2 * kPixels) + 1 - row) / 2) + column)];
}

void GaussianKernels::prepare() {
  b_.set(zero_, 0);
  b_.set(one_, 1);
  b_.set(knee_, kKnee);
  b_.set(gain_, kGain);
  for (grid::Word c = 0; c < kDigits; ++c) b_.set_word(digits_[c], c);
}

/// x + gain * x / (x + knee): a cheap stand-in for a square root, which also sets a blank pixel
/// apart.
void GaussianKernels::transform(const Ref& to, const Ref& pixel) {
  b_.add(scratch, pixel, knee_);
  b_.div(scratch, pixel, scratch);
  b_.mul(scratch, scratch, gain_);
  b_.add(to, pixel, scratch);
}

void GaussianKernels::add_product(const Ref& sum, const Ref& a, const Ref& b) {
  b_.mul(scratch, a, b);
  b_.add(sum, sum, scratch);
}

void GaussianKernels::train() {
  b_.loop("c", kDigits, [&](const Index& c) {
    b_.loop("m", kMoments, [&](const Index& m) { b_.set(model[(kMoments * c) + m], 0); });
    for (std::int64_t i = 0; i <= kOne; ++i)
      b_.set(moment(c, i, i), i == kOne ? kPriorCount : kRidge);
  });
  b_.loop("group", train_labels.words / group_, [&](const Index& group) {
    b_.loop("n", group_,
            [&](const Index& n) { b_.copy(group_labels_[n], train_labels[(group_ * group) + n]); });
    b_.loop("p", group_pixels_.words, [&](const Index& p) {
      transform(group_pixels_[p], train_pixels[(group_pixels_.words * group) + p]);
    });
    b_.loop("c", kDigits, [&](const Index& c) {
      pick_image(c);
      accumulate(c);
    });
  });
  b_.loop("c", kDigits, [&](const Index& c) { invert(c); });
  b_.loop("c", 1, kDigits - 1, [&](const Index& c) {
    b_.loop("m", kMoments, [&](const Index& m) {
      b_.sub(model[(kMoments * c) + m], model[(kMoments * c) + m], model[m]);
    });
  });
}

/// The group's last image of the class, with its constant 1; or all zeros, which add nothing.
void GaussianKernels::pick_image(const Index& c) {
  for (std::int64_t n = 0; n < group_; ++n) {
    b_.cmp(condition_, group_labels_[n], Predicate::eq, digits_[c]);
    b_.loop("p", kPixels, [&](const Index& p) {
      b_.select(image[p], condition_, group_pixels_[(kPixels * n) + p], n == 0 ? zero_ : image[p]);
    });
    b_.select(image[kOne], condition_, one_, n == 0 ? zero_ : image[kOne]);
  }
}

void GaussianKernels::accumulate(const Index& c) {
  for (std::int64_t i = 0; i <= kOne; ++i) {
    b_.loop("j", kPixels - i, [&](const Index& j) {
      add_product(after(moment(c, i, i), j), image[i], image[i + j]);
    });
    b_.add(moment(c, i, kOne), moment(c, i, kOne), image[i]);
  }
}

/// With M the mean of (x, 1)(x, 1)', twice the log-likelihood of x is, up to a constant,
/// -(x, 1)' inverse(M) (x, 1) - log det M. Sweeping M on each pivot gives that polynomial's
/// coefficients.
void GaussianKernels::invert(const Index& c) {
  const Ref& reciprocal = sum_;
  b_.div(reciprocal, one_, moment(c, kOne, kOne));
  b_.loop("m", kMoments, [&](const Index& m) {
    b_.mul(model[(kMoments * c) + m], model[(kMoments * c) + m], reciprocal);
  });
  b_.set(score_, 0);
  for (std::int64_t pivot = kOne; pivot >= 0; --pivot) {
    subtract_logarithm(score_, moment(c, pivot, pivot));
    b_.div(reciprocal, one_, moment(c, pivot, pivot));
    for (std::int64_t i = 0; i <= kOne; ++i) {
      if (i == pivot) continue;
      b_.mul(best_, moment(c, i, pivot), reciprocal);
      for (std::int64_t j = i; j <= kOne; ++j) {
        if (j == pivot) continue;
        b_.mul(scratch, best_, moment(c, pivot, j));
        b_.sub(moment(c, i, j), moment(c, i, j), scratch);
      }
      b_.copy(moment(c, i, pivot), best_);
    }
    b_.sub(moment(c, pivot, pivot), zero_, reciprocal);
  }
  b_.add(moment(c, kOne, kOne), moment(c, kOne, kOne), score_);
  for (std::int64_t i = 0; i < kOne; ++i) {
    for (std::int64_t j = i + 1; j <= kOne; ++j)
      b_.add(moment(c, i, j), moment(c, i, j), moment(c, i, j));
  }
}

/// For x from 2^-16 to about 1: scales it into [1/2, 1], where log x is near 2(x - 1) / (x + 1).
void GaussianKernels::subtract_logarithm(const Ref& from, const Ref& x) {
  const Ref& scaled = best_;
  b_.copy(scaled, x);
  for (const int doublings : {8, 4, 2, 1}) {
    b_.set(scratch, std::ldexp(1.0F, doublings));
    b_.mul(scratch, scratch, scaled);
    b_.cmp(condition_, scratch, Predicate::lt, one_);
    b_.select(scaled, condition_, scratch, scaled);
    b_.set(scratch, static_cast<float>(doublings) * std::numbers::ln2_v<float>);
    b_.add(scratch, from, scratch);
    b_.select(from, condition_, scratch, from);
  }
  b_.add(scratch, scaled, one_);
  b_.sub(scaled, scaled, one_);
  b_.div(scratch, scaled, scratch);
  b_.sub(from, from, scratch);
  b_.sub(from, from, scratch);
}

/// The class's polynomial by Horner's rule: one product for each coefficient.
void GaussianKernels::score(std::int64_t c) {
  for (std::int64_t i = 0; i < kPixels; ++i) {
    b_.mul(scratch, moment(c, i, i), image[i]);
    b_.add(sum_, scratch, moment(c, i, kOne));
    b_.loop("j", kPixels - i - 1, [&](const Index& j) {
      add_product(sum_, after(moment(c, i, i + 1), j), image[i + 1 + j]);
    });
    b_.mul(scratch, sum_, image[i]);
    b_.add(score_, i == 0 ? moment(c, kOne, kOne) : score_, scratch);
  }
}

void GaussianKernels::classify(const Ref& first_pixel, const Ref& answer) {
  b_.loop("p", kPixels, [&](const Index& p) { transform(image[p], after(first_pixel, p)); });
  for (std::int64_t c = 1; c < kDigits; ++c) {
    const bool is_last = c + 1 == kDigits;
    const Ref& best = c == 1 ? zero_ : best_;
    score(c);
    b_.cmp(condition_, best, Predicate::lt, score_);
    if (!is_last) b_.select(best_, condition_, score_, best);
    b_.select(is_last ? answer : label, condition_, digits_[c], c == 1 ? digits_[0] : label);
  }
}

}  // namespace tandem::learn

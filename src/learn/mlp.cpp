#include "learn/mlp.h"

#include <cmath>

#include "grid/builder.h"
#include "learn/mnist.h"
#include "learn/random.h"

namespace tandem::learn {
namespace {

using grid::Array;
using grid::Index;
using grid::Predicate;
using grid::Ref;

constexpr std::int64_t kClasses = kDigits;
constexpr float kBeta1 = 0.9F;
constexpr float kBeta2 = 0.999F;

/// Weights, with Adam's two moments of each.
struct Parameters {
  Array value, mean, square;
};

/// Region and loop names are those of the benchmark's published programs.
class MlpWriter {
 public:
  explicit MlpWriter(const MlpSettings& settings)
      : settings_(settings),
        adam_(settings.optimizer == "adam"),
        inputs_(settings.features),
        width_(settings.width),
        batch_(settings.batch),
        batches_(settings.n_train / settings.batch) {}

  grid::Program write() && {
    declare_regions();
    write_literals();
    receive_training_set();
    b_.loop("epoch", settings_.epochs, [&](const Index& epoch) {
      b_.loop("batch", batches_, [&](const Index& batch) {
        const Index first_row = batch_ * batch;
        propagate(first_row);
        descend(first_row, (batches_ * epoch) + batch);
      });
    });
    b_.loop("query", settings_.n_test, [&](const Index&) { classify(); });
    b_.metadata(to_text(to_json(settings_)));
    return b_.finish();
  }

 private:
  Array zeroed_region(const std::string& name, std::int64_t words) {
    const Array array = b_.region(name, words);
    b_.loop("init", words, [&](const Index& i) { b_.set_word(array[i], 0); });
    return array;
  }

  void declare_regions() {
    const Array s = zeroed_region("s", 5);
    std::tie(product_, sum_, condition_, best_, label_) = std::tuple(s[0], s[1], s[2], s[3], s[4]);
    k_ = zeroed_region("k", adam_ ? 21 : 15);
    std::tie(zero_, one_, four_, half_, step_) = std::tuple(k_[0], k_[1], k_[2], k_[3], k_[4]);
    query_ = zeroed_region("q", inputs_);
    w1_.value = zeroed_region("w1", inputs_ * width_);
    b1_.value = zeroed_region("b1", width_);
    w2_.value = zeroed_region("w2", width_ * kClasses);
    b2_.value = zeroed_region("b2", kClasses);
    hidden_ = zeroed_region("h", batch_ * width_);
    hidden_error_ = zeroed_region("d1", batch_ * width_);
    output_error_ = zeroed_region("d2", batch_ * kClasses);
    pixels_ = zeroed_region("x", settings_.n_train * inputs_);
    labels_ = zeroed_region("labels", settings_.n_train);
    targets_ = zeroed_region("target", settings_.n_train * kClasses);
    if (!adam_) return;
    const auto declare_moments = [&](Parameters& parameters, const std::string& name) {
      parameters.mean = zeroed_region("m" + name, parameters.value.words);
      parameters.square = zeroed_region("v" + name, parameters.value.words);
    };
    declare_moments(w1_, "w1");
    declare_moments(b1_, "b1");
    declare_moments(w2_, "w2");
    declare_moments(b2_, "b2");
    corrections_ = zeroed_region("bc", 2 * settings_.epochs * batches_);
    z_ = zeroed_region("z", 3);
  }

  [[nodiscard]] Ref digit(std::int64_t c) const { return k_[5 + c]; }

  void write_literals() {
    const auto step = static_cast<float>(settings_.learning_rate / static_cast<double>(batch_));
    for (std::int64_t index = 0; const float value : {0.0F, 1.0F, 4.0F, 0.5F, step})
      b_.set(k_[index++], value);
    for (grid::Word c = 0; c < kClasses; ++c) b_.set_word(digit(c), c);
    if (adam_) {
      for (std::int64_t index = 15;
           const float value : {kBeta1, 0.1F, kBeta2, 0.001F, 1e-8F, 1e-6F})
        b_.set(k_[index++], value);
    }
    Random random(settings_.seed);
    for (const auto& [weights, fan_in] :
         {std::pair(w1_.value, inputs_), std::pair(w2_.value, width_)}) {
      const double bound = 1 / std::sqrt(static_cast<double>(fan_in));
      for (std::int64_t index = 0; index < weights.words; ++index)
        b_.set(weights[index], static_cast<float>(random.uniform(bound)));
    }
    double power1 = 1;
    double power2 = 1;
    for (std::int64_t index = 0; index < corrections_.words; index += 2) {
      b_.set(corrections_[index], 1 - static_cast<float>(power1 *= kBeta1));
      b_.set(corrections_[index + 1], 1 - static_cast<float>(power2 *= kBeta2));
    }
  }

  void receive(const std::string& variable, const Array& array) {
    b_.loop(variable, array.words, [&](const Index& i) { b_.recv(array[i]); });
  }

  void normalise(const std::string& variable, const Array& array) {
    b_.loop(variable, array.words, [&](const Index& i) {
      b_.mul(array[i], array[i], four_);
      b_.sub(array[i], array[i], half_);
    });
  }

  void receive_training_set() {
    receive("recv_i", pixels_);
    receive("recv_i", labels_);
    normalise("norm_i", pixels_);
    for (std::int64_t c = 0; c < kClasses; ++c) {
      b_.loop("target_i", settings_.n_train, [&](const Index& i) {
        b_.cmp(condition_, labels_[i], Predicate::eq, digit(c));
        b_.select(targets_[(kClasses * i) + c], condition_, one_, zero_);
      });
    }
  }

  /// `count` words, `stride` apart.
  struct Line {
    Ref first;
    std::int64_t stride = 1;

    [[nodiscard]] Ref operator[](const Index& i) const {
      return {.region = first.region, .index = first.index + (stride * i)};
    }
  };

  void dot(const std::string& variable, std::int64_t count, const Line& a, const Line& b) {
    b_.set_word(sum_, 0);
    b_.loop(variable, count, [&](const Index& i) {
      b_.mul(product_, a[i], b[i]);
      b_.add(sum_, sum_, product_);
    });
  }

  void sum_over_batch(const Line& line) {
    b_.set_word(sum_, 0);
    b_.loop("b", batch_, [&](const Index& b) { b_.add(sum_, sum_, line[b]); });
  }

  void hidden_layer(const Ref& image, const Index& row) {
    b_.loop("h", width_, [&](const Index& h) {
      dot("f", inputs_, {image}, {w1_.value[h], width_});
      b_.add(sum_, sum_, b1_.value[h]);
      b_.cmp(condition_, zero_, Predicate::lt, sum_);
      b_.select(hidden_[(width_ * row) + h], condition_, sum_, zero_);
    });
  }

  void output(const Index& row, const Index& c) {
    dot("h", width_, {hidden_[width_ * row]}, {w2_.value[c], kClasses});
    b_.add(sum_, sum_, b2_.value[c]);
  }

  void nest(const std::string& outer, std::int64_t outer_count, const std::string& inner,
            std::int64_t inner_count, const std::function<void(const Index&, const Index&)>& body) {
    b_.loop(outer, outer_count, [&](const Index& i) {
      b_.loop(inner, inner_count, [&](const Index& j) { body(i, j); });
    });
  }

  /// One batch's activations and errors.
  void propagate(const Index& first_row) {
    b_.loop("b", batch_,
            [&](const Index& b) { hidden_layer(pixels_[inputs_ * (first_row + b)], b); });
    nest("b", batch_, "c", kClasses, [&](const Index& b, const Index& c) {
      output(b, c);
      b_.sub(output_error_[(kClasses * b) + c], sum_, targets_[(kClasses * (first_row + b)) + c]);
    });
    nest("b", batch_, "h", width_, [&](const Index& b, const Index& h) {
      dot("c", kClasses, {output_error_[kClasses * b]}, {w2_.value[kClasses * h]});
      b_.cmp(condition_, zero_, Predicate::lt, hidden_[(width_ * b) + h]);
      b_.select(hidden_error_[(width_ * b) + h], condition_, sum_, zero_);
    });
  }

  /// Each gradient, and the update that it makes.
  void descend(const Index& first_row, const Index& step) {
    nest("f", inputs_, "h", width_, [&](const Index& f, const Index& h) {
      dot("b", batch_, {pixels_[(inputs_ * first_row) + f], inputs_}, {hidden_error_[h], width_});
      update(w1_, (width_ * f) + h, step);
    });
    b_.loop("h", width_, [&](const Index& h) {
      sum_over_batch({hidden_error_[h], width_});
      update(b1_, h, step);
    });
    nest("h", width_, "c", kClasses, [&](const Index& h, const Index& c) {
      dot("b", batch_, {hidden_[h], width_}, {output_error_[c], kClasses});
      update(w2_, (kClasses * h) + c, step);
    });
    b_.loop("c", kClasses, [&](const Index& c) {
      sum_over_batch({output_error_[c], kClasses});
      update(b2_, c, step);
    });
  }

  /// The gradient is in the sum.
  void update(const Parameters& parameters, const Index& at, const Index& step) {
    const Ref weight = parameters.value[at];
    if (adam_) {
      adam_update(weight, parameters.mean[at], parameters.square[at], step);
      return;
    }
    b_.mul(product_, step_, sum_);
    b_.sub(weight, weight, product_);
  }

  void adam_update(const Ref& weight, const Ref& mean, const Ref& square, const Index& step) {
    const auto [beta1, rest1, beta2, rest2, epsilon, tiny] =
        std::array{k_[15], k_[16], k_[17], k_[18], k_[19], k_[20]};
    const auto [z1, z2, root] = std::array{z_[0], z_[1], z_[2]};
    b_.mul(z1, beta1, mean);
    b_.mul(z2, rest1, sum_);
    b_.add(mean, z1, z2);
    b_.mul(z1, beta2, square);
    b_.mul(z2, rest2, sum_);
    b_.mul(z2, z2, sum_);
    b_.add(square, z1, z2);

    b_.div(z2, square, corrections_[(2 * step) + 1]);
    b_.add(root, z2, tiny);
    for (std::int64_t n = 0; n < settings_.nr_iterations; ++n) {
      b_.div(z1, z2, root);
      b_.add(z1, root, z1);
      b_.mul(root, half_, z1);
    }

    b_.div(z1, mean, corrections_[2 * step]);
    b_.add(root, root, epsilon);
    b_.mul(z1, step_, z1);
    b_.div(z1, z1, root);
    b_.sub(weight, weight, z1);
  }

  void classify() {
    receive("recv_query", query_);
    normalise("norm_query", query_);
    hidden_layer(query_[0], 0);
    output(0, 0);
    b_.copy(best_, sum_);
    b_.copy(label_, digit(0));
    for (std::int64_t c = 1; c < kClasses; ++c) {
      output(0, c);
      b_.cmp(condition_, best_, Predicate::lt, sum_);
      b_.select(best_, condition_, sum_, best_);
      b_.select(label_, condition_, digit(c), label_);
    }
    b_.send(label_);
  }

  const MlpSettings& settings_;
  bool adam_;
  std::int64_t inputs_, width_, batch_, batches_;
  grid::Builder b_;
  Ref product_, sum_, condition_, best_, label_;
  Ref zero_, one_, four_, half_, step_;
  Parameters w1_, b1_, w2_, b2_;
  Array k_, query_, hidden_, hidden_error_, output_error_, pixels_, labels_, targets_, corrections_,
      z_;
};

}  // namespace

grid::Program mlp_program(const MlpSettings& settings) {
  validate(settings);
  return MlpWriter(settings).write();
}

}  // namespace tandem::learn

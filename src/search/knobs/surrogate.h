#pragma once

#include <span>
#include <vector>

#include "search/knobs/space.h"

namespace tandem::search {

/// A Gaussian process over knob settings. It only chooses what to measure next: no figure that
/// Tandem reports comes from it.
///
/// It expects each knob to add an effect of its own, mostly in step with its value, and nearby
/// settings to share whatever is left. Every output is 0 at the control.
class Surrogate {
 public:
  struct Sample {
    KnobSetting setting;
    std::vector<double> outputs;
  };

  struct Belief {
    double mean = 0;
    double deviation = 0;
  };

  /// `relevance` is how large each knob's effect is expected to be, about 1. The `awaited`
  /// settings have no result yet; they only leave less to find out near them.
  Surrogate(const KnobSpace& space, std::vector<double> relevance, std::span<const Sample> samples,
            std::span<const KnobSetting> awaited);

  /// One belief for each output.
  [[nodiscard]] std::vector<Belief> predict(const KnobSetting& setting) const;

 private:
  /// A setting as distances from the control, each between -1 and 1.
  using Point = std::vector<double>;

  [[nodiscard]] Point point_of(const KnobSetting& setting) const;
  [[nodiscard]] double covariance(const Point& one, const Point& other) const;
  [[nodiscard]] std::vector<double> whiten(std::vector<double> column) const;
  [[nodiscard]] std::vector<double> projection(const Point& point) const;
  void add(const KnobSetting& setting);

  const KnobSpace& space_;
  std::vector<double> relevance_;
  std::vector<Point> points_;
  std::vector<std::vector<double>> cholesky_;  ///< the rows of the covariance's lower factor
  std::vector<std::vector<double>> whitened_;  ///< for each output, over the samples
  std::vector<double> scales_;                 ///< for each output
};

}  // namespace tandem::search

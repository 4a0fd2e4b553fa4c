#include "search/knobs/surrogate.h"

#include <cmath>
#include <numeric>

namespace tandem::search {
namespace {

// Variances, beside that of one knob's trend.
constexpr double kOwnValue = 0.25;    // of one value, apart from its knob's trend
constexpr double kCommonTrend = 0.1;  // that all knobs share: more hardware is faster and larger
constexpr double kInteraction = 1.0;
constexpr double kNoise = 1e-3;
/// Settings that differ in this many knobs share 1/e of their interaction.
constexpr double kReach = 3;
/// An output's scale before any sample: a knob moves a cost by a few percent.
constexpr double kFirstScale = 0.02;

double dot(const std::vector<double>& shorter, const std::vector<double>& longer) {
  return std::inner_product(shorter.begin(), shorter.end(), longer.begin(), 0.0);
}

}  // namespace

Surrogate::Surrogate(const KnobSpace& space, std::vector<double> relevance,
                     std::span<const Sample> samples, std::span<const KnobSetting> awaited)
    : space_(space), relevance_(std::move(relevance)) {
  for (const Sample& sample : samples) add(sample.setting);
  for (size_t output = 0; output < samples.front().outputs.size(); ++output) {
    std::vector<double> column;
    for (const Sample& sample : samples) column.push_back(sample.outputs[output]);
    const std::vector<double>& whitened = whitened_.emplace_back(whiten(std::move(column)));
    scales_.push_back(
        std::sqrt((kFirstScale * kFirstScale + dot(whitened, whitened)) / double(samples.size())));
  }
  for (const KnobSetting& setting : awaited) add(setting);
}

Surrogate::Point Surrogate::point_of(const KnobSetting& setting) const {
  Point point;
  for (const KnobAxis& axis : space_.axes()) {
    const double steps = double(setting[point.size()]) - axis.home;
    point.push_back(steps / std::max(axis.home, axis.top() - axis.home));
  }
  return point;
}

double Surrogate::covariance(const Point& one, const Point& other) const {
  double own = 0;
  double distance = 0;
  double one_sum = 0;
  double other_sum = 0;
  for (size_t k = 0; k < one.size(); ++k) {
    const bool same_change = one[k] == other[k] && one[k] != 0;
    own += relevance_[k] * relevance_[k] * (one[k] * other[k] + (same_change ? kOwnValue : 0));
    distance += relevance_[k] * std::abs(one[k] - other[k]);
    one_sum += relevance_[k] * one[k];
    other_sum += relevance_[k] * other[k];
  }
  return own + kCommonTrend * one_sum * other_sum + kInteraction * std::exp(-distance / kReach);
}

std::vector<double> Surrogate::whiten(std::vector<double> column) const {
  for (size_t i = 0; i < column.size(); ++i) {
    const std::vector<double>& row = cholesky_[i];
    column[i] = (column[i] - std::inner_product(row.begin(), row.end() - 1, column.begin(), 0.0)) /
                row.back();
  }
  return column;
}

std::vector<double> Surrogate::projection(const Point& point) const {
  std::vector<double> column;
  column.reserve(points_.size() + 1);
  for (const Point& known : points_) column.push_back(covariance(point, known));
  return whiten(std::move(column));
}

void Surrogate::add(const KnobSetting& setting) {
  Point point = point_of(setting);
  std::vector<double> row = projection(point);
  row.push_back(std::sqrt(std::max(covariance(point, point) - dot(row, row), 0.0) + kNoise));
  cholesky_.push_back(std::move(row));
  points_.push_back(std::move(point));
}

std::vector<Surrogate::Belief> Surrogate::predict(const KnobSetting& setting) const {
  const Point point = point_of(setting);
  const std::vector<double> row = projection(point);
  const double spread = std::sqrt(std::max(covariance(point, point) - dot(row, row), kNoise));
  std::vector<Belief> beliefs;
  beliefs.reserve(scales_.size());
  for (size_t output = 0; output < scales_.size(); ++output) {
    beliefs.push_back({.mean = dot(whitened_[output], row), .deviation = scales_[output] * spread});
  }
  return beliefs;
}

}  // namespace tandem::search

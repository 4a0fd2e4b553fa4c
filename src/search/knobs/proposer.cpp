#include "search/knobs/proposer.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

namespace tandem::search {
namespace {

// A proposal looks at this many of the best, latest, awaited and rejected trials, so that its
// cost does not grow with the run.
constexpr size_t kRemembered = 16;
constexpr uint32_t kValuesPerStep = 6;
constexpr int kRandomStarts = 2;
constexpr int kMaxPasses = 3;
/// The chance that a value which no measured machine has does no harm.
constexpr double kUntriedPasses = 0.85;
/// Of two equally fast machines, the smaller is the better.
constexpr double kSizeWeight = 0.02;

double log_ratio(double cost, double control) { return std::log((cost + 1) / (control + 1)); }

double chance_below(const Surrogate::Belief& belief, double bound) {
  return std::erfc((belief.mean - bound) / belief.deviation / std::numbers::sqrt2) / 2;
}

double expected_improvement(const Surrogate::Belief& belief, double best) {
  const double gap = (best - belief.mean) / belief.deviation;
  const double density = std::exp(-gap * gap / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  return std::max(0.0, belief.deviation * (gap * chance_below(belief, best) + density));
}

bool meets(const Finding& finding, const std::string& cause) {
  const auto count = finding.obstacles.find(cause);
  return count != finding.obstacles.end() && count->second > 0;
}

bool relieves(const KnobAxis& axis, const Finding& finding) {
  return std::ranges::any_of(axis.relieves,
                             [&](const std::string& cause) { return meets(finding, cause); });
}

}  // namespace

KnobProposer::KnobProposer(const KnobSpace& space, Finding control, std::vector<uint64_t> limits,
                           uint64_t seed)
    : space_(space), limits_(std::move(limits)), seed_(seed) {
  for (const KnobAxis& axis : space.axes()) passed_.emplace_back(axis.values.size());
  add(space.home());
  learn(std::move(control));
}

void KnobProposer::add(const KnobSetting& setting) {
  settings_.push_back(setting);
  seen_.insert(setting);
}

void KnobProposer::learn(Finding finding) {
  const size_t trial = findings_.size();
  if (finding.score) {
    by_total_.emplace(finding.score->total, trial);
    has_won_ |= trial > 0 && classify(*finding.score, *findings_[0].score) == Verdict::win;
    for (size_t k = 0; k < passed_.size(); ++k) passed_[k][settings_[trial][k]] = true;
  } else {
    rejected_.push_back(trial);
  }
  findings_.push_back(std::move(finding));
}

// Every switch on: with every refusal relieved, with all sizes a step up, and with all a step down.
// That shows the joint effect at once. Then some half of the switches, to tell them apart.
std::optional<KnobSetting> KnobProposer::opening(Random& random) const {
  const auto up = [](const KnobAxis& axis) { return std::min(axis.home + 1, axis.top()); };
  const std::array<std::function<uint32_t(const KnobAxis&)>, 4> openings{
      [&](const KnobAxis& axis) {
        return axis.is_switch || relieves(axis, findings_[0]) ? up(axis) : axis.home;
      },
      up, [](const KnobAxis& axis) { return axis.is_switch ? 1 : std::max(axis.home, 1U) - 1; },
      [&](const KnobAxis& axis) { return axis.is_switch ? uint32_t(random() % 2) : axis.home; }};
  for (const auto& value_for : openings | std::views::drop(added())) {
    KnobSetting setting;
    for (const KnobAxis& axis : space_.axes()) setting.push_back(value_for(axis));
    if (!seen_.contains(setting)) return setting;
  }
  return std::nullopt;
}

KnobSetting KnobProposer::random_setting(Random& random) const {
  KnobSetting setting;
  for (const KnobAxis& axis : space_.axes()) setting.push_back(random() % axis.values.size());
  return setting;
}

// A frugal try stays within the control's resources, to find a win, or within those of some other
// machine, to fill in the front.
std::vector<uint64_t> KnobProposer::caps(Random& random) const {
  std::vector<uint64_t> caps = limits_;
  if (has_won_ ? added() % 4 != 2 : added() % 2 != 0) return caps;
  const Finding& drawn = findings_[added() % 16 == 14 ? random() % findings_.size() : 0];
  const Score& within = drawn.score ? *drawn.score : *findings_[0].score;
  for (size_t i = 0; i < caps.size(); ++i) caps[i] = std::min(caps[i], within.secondary[i]);
  return caps;
}

// What is minimised, then each secondary cost.
std::vector<double> KnobProposer::outputs(const Score& score) const {
  const Score& control = *findings_[0].score;
  std::vector<double> outputs{log_ratio(double(score.total), double(control.total))};
  for (size_t i = 0; i < score.secondary.size(); ++i) {
    outputs.push_back(log_ratio(double(score.secondary[i]), double(control.secondary[i])));
    outputs[0] += kSizeWeight * outputs.back() / double(score.secondary.size());
  }
  return outputs;
}

Surrogate KnobProposer::fit(size_t leader) const {
  std::set<size_t> trials{0, leader};
  for (const auto& [total, trial] : by_total_ | std::views::take(kRemembered)) trials.insert(trial);
  for (size_t age = 0; age < std::min(kRemembered, learned()); ++age)
    trials.insert(learned() - age);
  std::vector<Surrogate::Sample> samples;
  for (const size_t trial : trials) {
    const auto& score = findings_[trial].score;
    if (score) samples.push_back({.setting = settings_[trial], .outputs = outputs(*score)});
  }
  // A knob for refusals that the leader does not meet has little left to give.
  std::vector<double> relevance;
  for (const KnobAxis& axis : space_.axes()) {
    const bool blocked = relieves(axis, findings_[leader]) || relieves(axis, findings_[0]);
    relevance.push_back(axis.is_switch || blocked ? 1 : axis.relieves.empty() ? 0.6 : 0.4);
  }
  return {space_, std::move(relevance), samples,
          std::span(settings_).last(std::min(kRemembered, added() - learned()))};
}

// Each rejection is put down to one of its changes. Suspect are those that no measured machine
// has, and first of all the knobs for a refusal cause that the control does not meet.
double KnobProposer::survival(const KnobSetting& setting) const {
  double chance = 1;
  for (size_t k = 0; k < setting.size(); ++k) chance *= passed_[k][setting[k]] ? 1 : kUntriedPasses;
  for (const size_t trial : rejected_ | std::views::reverse | std::views::take(kRemembered)) {
    double blame = 0;
    double shared = 0;
    bool untried = false;
    for (size_t k = 0; k < setting.size(); ++k) {
      const KnobAxis& axis = space_.axes()[k];
      const uint32_t value = settings_[trial][k];
      if (value == axis.home) continue;
      const bool new_cause = relieves(axis, findings_[trial]) && !relieves(axis, findings_[0]);
      const double weight = (passed_[k][value] ? 0.01 : 1) * (new_cause ? 20 : 1);
      const bool as_far = value > axis.home ? setting[k] >= value : setting[k] <= value;
      untried |= !passed_[k][value];
      blame += weight;
      shared += as_far ? weight : 0;
    }
    // With every value known to pass, the fault lay in a combination.
    chance *= 1 - std::pow(shared / blame, untried ? 1 : 4);
  }
  return chance;
}

// Turns one knob at a time while that raises the merit, and returns the merit reached.
double KnobProposer::climb(KnobSetting& setting, const Merit& merit, Random& random) const {
  double reached = merit(setting);
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    const double before = reached;
    const size_t first = random();
    for (size_t turn = 0; turn < setting.size(); ++turn) {
      const size_t k = (first + turn) % setting.size();
      const uint32_t count = space_.axes()[k].top() + 1;
      for (uint32_t i = 0; i < std::min(count, kValuesPerStep); ++i) {
        KnobSetting next = setting;
        next[k] = count <= kValuesPerStep ? i : random() % count;
        if (next[k] == setting[k]) continue;
        if (const double value = merit(next); value > reached) {
          reached = value;
          setting = std::move(next);
        }
      }
    }
    if (reached == before) break;
  }
  return reached;
}

std::optional<KnobSetting> KnobProposer::propose() const {
  Random random(seed_ * 0x9e3779b97f4a7c15 + added());
  if (auto bold = opening(random)) return bold;
  const std::vector<uint64_t> bounds = caps(random);
  const auto fits = std::ranges::find_if(by_total_, [&](const auto& entry) {
    return std::ranges::equal(findings_[entry.second].score->secondary, bounds, std::less_equal{});
  });
  const size_t leader = fits != by_total_.end() ? fits->second : 0;
  const Surrogate surrogate = fit(leader);
  // While nothing fits the limits, a slower machine that does is an improvement.
  const double to_beat = fits != by_total_.end() ? outputs(*findings_[leader].score)[0] : 1;
  const Merit merit = [&](const KnobSetting& setting) {
    if (seen_.contains(setting)) return -1.0;
    const auto beliefs = surrogate.predict(setting);
    double value = expected_improvement(beliefs[0], to_beat) * survival(setting);
    for (size_t i = 0; i < bounds.size(); ++i) {
      if (bounds[i] == UINT64_MAX) continue;
      const auto control = double(findings_[0].score->secondary[i]);
      value *= chance_below(beliefs[i + 1], log_ratio(double(bounds[i]) + 0.5, control));
    }
    return value;
  };

  KnobSetting chosen = learned() > 0 ? settings_[leader] : settings_.back();
  double chosen_merit = climb(chosen, merit, random);
  for (int start = 0; start < kRandomStarts; ++start) {
    KnobSetting other = random_setting(random);
    if (const double value = climb(other, merit, random); value > chosen_merit) {
      chosen_merit = value;
      chosen = std::move(other);
    }
  }
  for (size_t steps = 0; seen_.contains(chosen); ++steps) {
    if (steps == seen_.size()) return std::nullopt;
    space_.step(chosen);
  }
  return chosen;
}

}  // namespace tandem::search

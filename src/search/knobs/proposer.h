#pragma once

#include <functional>
#include <map>
#include <optional>
#include <random>
#include <set>

#include "search/knobs/space.h"
#include "search/knobs/surrogate.h"
#include "search/objective.h"

namespace tandem::search {

/// What the evaluation of one setting showed.
struct Finding {
  std::optional<Score> score;  ///< nothing if it was rejected
  std::map<std::string, uint64_t> obstacles;
};

/// Chooses knob settings to measure, and never the same one twice.
///
/// An evaluation is dear and gains often need several knobs at once, so it does not turn one knob
/// at a time. It opens with a few bold settings, then takes the one of greatest expected
/// improvement under a Surrogate, discounted by its chance of being rejected or too large. Some
/// tries go for the lowest total, and the others for one that needs no more resources: every second
/// until there is a win, and then every fourth.
/// A proposal is a function of the seed and of the calls so far, and of nothing else.
class KnobProposer {
 public:
  /// `limits` has the most that is allowed of each secondary cost.
  KnobProposer(const KnobSpace& space, Finding control, std::vector<uint64_t> limits,
               uint64_t seed);

  /// A setting that has not been added; nothing once all have been.
  [[nodiscard]] std::optional<KnobSetting> propose() const;

  /// Notes that a setting is being measured.
  void add(const KnobSetting& setting);

  /// Gives the finding of the oldest added setting that has none.
  void learn(Finding finding);

  [[nodiscard]] size_t added() const { return settings_.size() - 1; }
  [[nodiscard]] size_t learned() const { return findings_.size() - 1; }

 private:
  using Random = std::mt19937_64;
  using Merit = std::function<double(const KnobSetting&)>;

  [[nodiscard]] std::optional<KnobSetting> opening(Random& random) const;
  [[nodiscard]] KnobSetting random_setting(Random& random) const;
  [[nodiscard]] std::vector<uint64_t> caps(Random& random) const;
  [[nodiscard]] std::vector<double> outputs(const Score& score) const;
  [[nodiscard]] Surrogate fit(size_t leader) const;
  [[nodiscard]] double survival(const KnobSetting& setting) const;
  [[nodiscard]] double climb(KnobSetting& setting, const Merit& merit, Random& random) const;

  const KnobSpace& space_;
  std::vector<uint64_t> limits_;
  uint64_t seed_;
  // A trial is an index into these two. Trial 0 is the control.
  std::vector<KnobSetting> settings_;
  std::vector<Finding> findings_;
  std::set<KnobSetting> seen_;
  std::vector<size_t> rejected_;
  bool has_won_ = false;
  std::multimap<Uint128, size_t> by_total_;
  std::vector<std::vector<bool>> passed_;  ///< by axis and value: has been in a measured machine
};

}  // namespace tandem::search

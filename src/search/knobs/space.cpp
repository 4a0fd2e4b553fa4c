#include "search/knobs/space.h"

#include <algorithm>

namespace tandem::search {
namespace {

uint32_t index_of(const std::vector<Json>& values, const Json& value) {
  return uint32_t(std::ranges::find(values, value) - values.begin());
}

}  // namespace

KnobSpace::KnobSpace(const std::vector<Knob>& knobs) {
  for (const Knob& knob : knobs) {
    std::vector<Json> values = knob.tried;
    values.push_back(knob.value);
    std::sort(values.begin(), values.end());
    values.erase(std::unique(values.begin(), values.end()), values.end());
    if (values.size() < 2) continue;
    axes_.push_back({.name = knob.name,
                     .values = values,
                     .home = index_of(values, knob.value),
                     .is_switch = values.size() == 2 && (values[0] == 0 || values[0].is_boolean()),
                     .relieves = knob.relieves});
  }
}

KnobSetting KnobSpace::home() const {
  KnobSetting setting;
  for (const KnobAxis& axis : axes_) setting.push_back(axis.home);
  return setting;
}

void KnobSpace::step(KnobSetting& setting) const {
  for (size_t k = 0; k < axes_.size() && setting[k]++ == axes_[k].top(); ++k) setting[k] = 0;
}

Json KnobSpace::changes(const KnobSetting& setting) const {
  Json changes = Json::object();
  for (size_t k = 0; k < axes_.size(); ++k) {
    if (setting[k] != axes_[k].home) changes[axes_[k].name] = axes_[k].values.at(setting[k]);
  }
  return changes;
}

KnobSetting KnobSpace::setting_of(const Json& changes) const {
  KnobSetting setting;
  for (const KnobAxis& axis : axes_) {
    setting.push_back(changes.contains(axis.name) ? index_of(axis.values, changes.at(axis.name))
                                                  : axis.home);
  }
  return setting;
}

}  // namespace tandem::search

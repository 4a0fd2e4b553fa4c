#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/knobs.h"

namespace tandem::search {

/// A point in a KnobSpace: for each axis, an index into its values.
using KnobSetting = std::vector<uint32_t>;

/// A knob that has more than one value to try.
struct KnobAxis {
  std::string name;
  std::vector<Json> values;  ///< those to try and the default; numbers ascend
  uint32_t home = 0;         ///< the default's index
  bool is_switch = false;    ///< off and on
  std::vector<std::string> relieves;

  [[nodiscard]] uint32_t top() const { return uint32_t(values.size() - 1); }
};

/// The machines that differ from the control only in the values of their knobs.
class KnobSpace {
 public:
  explicit KnobSpace(const std::vector<Knob>& knobs);

  [[nodiscard]] const std::vector<KnobAxis>& axes() const { return axes_; }

  /// The control's setting.
  [[nodiscard]] KnobSetting home() const;

  /// Moves to the next setting in an order that visits them all and wraps around.
  void step(KnobSetting& setting) const;

  /// The values that differ from the control's, by knob; and the setting that has them.
  [[nodiscard]] Json changes(const KnobSetting& setting) const;
  [[nodiscard]] KnobSetting setting_of(const Json& changes) const;

 private:
  std::vector<KnobAxis> axes_;
};

}  // namespace tandem::search

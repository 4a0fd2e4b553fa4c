// Knob values, as an encoder or a reference receives them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tandem {

/// The values of knobs.toml. They arrive at run time, so turning a knob recompiles nothing.
struct KnobValues {
  std::vector<std::pair<std::string, int64_t>> values;

  /// Throws if there is no such knob.
  [[nodiscard]] int operator[](std::string_view name) const;
};

}  // namespace tandem

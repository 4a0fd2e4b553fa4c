#include <stdexcept>

#include "tandem/knobs.h"

namespace tandem {

int KnobValues::operator[](std::string_view name) const {
  for (const auto& [known, value] : values) {
    if (known == name) return int(value);
  }
  throw std::out_of_range("there is no knob " + std::string(name));
}

}  // namespace tandem

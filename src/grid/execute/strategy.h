#pragma once

#include <cstdint>

namespace tandem::grid {

/// Where the executor uses vectors and threads. Every strategy gives the same bits.
enum class Strategy : std::uint8_t {
  fastest,  // where they are expected to pay
  scalar,   // nowhere
  eager,    // wherever they are legal, so that small programs exercise them
};

}  // namespace tandem::grid

// Seeded random choices, and operands made from them.
#pragma once

#include <cstdint>

#include "model.h"
#include "tandem/reference.h"

namespace reference {

/// SplitMix64. <random> would double the compile time, and its distributions differ by library.
class Dice {
 public:
  explicit Dice(uint64_t seed) : state_(seed) {}

  /// Uniform from `low` to `high`, both included.
  int between(int low, int high) {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return low + static_cast<int>((z ^ z >> 31) % static_cast<uint64_t>(high - low + 1));
  }

  int below(int count) { return between(0, count - 1); }
  bool one_in(int count) { return below(count) == 0; }

 private:
  uint64_t state_;
};

/// A and B of kind `fill`, which is not `boundary`, and a random C.
[[nodiscard]] Matrices random_matrices(const Contract& contract, tandem::Fill fill, Dice& dice);

}  // namespace reference

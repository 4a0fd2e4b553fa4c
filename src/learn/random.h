#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/json.h"

namespace tandem::learn {

/// The same stream as NumPy's Generator(PCG64(seed)), which defines the benchmark's draws and
/// initial weights.
class Random {
 public:
  explicit Random(Uint128 seed);

  std::uint64_t next64();
  std::uint32_t next32();

  /// In [-bound, bound).
  double uniform(double bound);

  /// 0..count-1, shuffled.
  std::vector<std::uint32_t> permutation(std::uint32_t count);

 private:
  void step();

  Uint128 state_ = 0;
  Uint128 increment_ = 0;
  std::optional<std::uint32_t> high_half_;
};

}  // namespace tandem::learn

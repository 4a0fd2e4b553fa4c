#include "learn/random.h"

#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace tandem::learn {
namespace {

constexpr Uint128 kMultiplier = (Uint128{0x2360ED051FC65DA4} << 64) | 0x4385DF649FCCF645;

std::uint32_t fold(std::uint32_t value) { return value ^ (value >> 16); }

/// A hash whose constant changes with each use.
struct Mixer {
  std::uint32_t constant;
  std::uint32_t multiplier;

  std::uint32_t operator()(std::uint32_t value) {
    value ^= constant;
    constant *= multiplier;
    return fold(value * constant);
  }
};

/// NumPy's SeedSequence: four 64-bit words from one seed.
std::array<std::uint64_t, 4> expand(Uint128 seed) {
  Mixer in{.constant = 0x43B0D7E5, .multiplier = 0x931E8875};
  std::array<std::uint32_t, 4> pool{};
  for (std::size_t index = 0; index < 4; ++index)
    pool[index] = in(static_cast<std::uint32_t>(seed >> (32 * index)));
  for (std::size_t from = 0; from < 4; ++from) {
    for (std::size_t to = 0; to < 4; ++to) {
      if (to != from) pool[to] = fold((0xCA01F9DDU * pool[to]) - (0x4973F715U * in(pool[from])));
    }
  }
  Mixer out{.constant = 0x8B51F9DD, .multiplier = 0x58F38DED};
  std::array<std::uint64_t, 4> words{};
  for (std::size_t half = 0; half < 8; ++half)
    words[half / 2] |= std::uint64_t{out(pool[half % 4])} << (32 * (half % 2));
  return words;
}

}  // namespace

Random::Random(Uint128 seed) {
  const auto [state_high, state_low, stream_high, stream_low] = expand(seed);
  increment_ = (2 * ((Uint128{stream_high} << 64) | stream_low)) + 1;
  state_ = increment_ + ((Uint128{state_high} << 64) | state_low);
  step();
}

void Random::step() { state_ = (state_ * kMultiplier) + increment_; }

std::uint64_t Random::next64() {
  step();
  return std::rotr(static_cast<std::uint64_t>(state_ ^ (state_ >> 64)),
                   static_cast<int>(state_ >> 122));
}

std::uint32_t Random::next32() {
  if (high_half_) return *std::exchange(high_half_, std::nullopt);
  const std::uint64_t both = next64();
  high_half_ = static_cast<std::uint32_t>(both >> 32);
  return static_cast<std::uint32_t>(both);
}

double Random::uniform(double bound) {
  return -bound + ((2 * bound) * (static_cast<double>(next64() >> 11) * 0x1p-53));
}

std::vector<std::uint32_t> Random::permutation(std::uint32_t count) {
  std::vector<std::uint32_t> items(count);
  std::ranges::iota(items, 0U);
  for (std::uint32_t last = count; last-- > 1;) {
    const std::uint32_t mask = ~0U >> std::countl_zero(last);
    std::uint32_t other = next32() & mask;
    while (other > last) other = next32() & mask;
    std::swap(items[last], items[other]);
  }
  return items;
}

}  // namespace tandem::learn

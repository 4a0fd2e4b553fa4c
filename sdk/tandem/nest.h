// A mapping: the loops that the mapper offers to an encoder. Shared by Tandem and by encoders.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace tandem {

/// What a loop runs over: output pixels, input channels (of every tap), output channels, groups,
/// and images that have weights of their own.
enum class Rank : uint8_t { M, K, N, Group, Image };

struct Loop {
  Rank rank = Rank::M;
  int32_t factor = 1;    ///< the trip count
  uint8_t level = 0;     ///< the memory level it runs at: 0 is the array, and higher is further out
  bool spatial = false;  ///< one of the array's own loops, whose trips run at once
};

/// The multiplier array, which the mapper enumerates against: `k` inputs by `n` outputs.
struct Tile {
  int32_t k = 1;
  int32_t n = 1;
};

/// Loops, outermost first. It has a fixed size because millions a second cross a pipe.
///
/// In the `baseline` mapspace, the nest `M2>N4>K4 rows=8` with a 4 by 4 tile is
///   {M,2,1} {N,4,1} {K,4,1}  {M,8,0}  {K,4,0,spatial} {N,4,0,spatial}
/// so its last three loops are always the rows of one multiply instruction and the tile.
///
/// In the `tiled` mapspace, `B:m2>A:N4>K4>M8>[K4,N4]` is
///   {M,2,2} {N,4,1} {K,4,1} {M,8,1}  {K,4,0,spatial} {N,4,0,spatial}   a_stage = 1, b_stage = 0
/// so its last two loops are always the array. A rank's last tile may be short.
struct Nest {
  static constexpr int kMaxLoops = 10;

  std::array<Loop, kMaxLoops> storage{};
  uint8_t depth = 0;
  /// `tiled` only: how many loops lie outside the operand's tile, which is fetched once on each of
  /// their trips and kept for the loops inside.
  uint8_t a_stage = 0;
  uint8_t b_stage = 0;

  constexpr void push(const Loop& loop) { storage.at(depth++) = loop; }
  [[nodiscard]] constexpr std::span<const Loop> loops() const { return {storage.data(), depth}; }
};

}  // namespace tandem

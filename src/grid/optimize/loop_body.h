// One trip of a sequential loop, made the same on every trip.
#pragma once

#include <optional>

#include "grid/plan/access_map.h"

namespace tandem::grid::plan {

/// A word of the body that stands for a different source word on each trip. Those wait in `slots`
/// on some tile, and the body sees each in turn at `buffer`.
struct StreamWord {
  Int buffer = 0;
  Int first_word = 0;
  Int first_slot = 0;
  bool loads = false;
  bool stores = false;
};

/// Stream words that move alike.
struct Stream {
  std::vector<Int> strides;       ///< of the source words, for each sequential loop
  std::vector<Int> slot_strides;  ///< 0 where `strides` is
  std::vector<Int> offsets;       ///< from the first word to the word of each slot
  std::vector<StreamWord> words;
};

struct LoopBody {
  std::vector<Int> counts;  ///< of the sequential loops, outermost first
  Code code;
  std::vector<Use> uses;  ///< of one trip, in ascending order
  Int first_buffer = 0;   ///< the words from here on are stream words
  Int end = 0;            ///< of the buffers and the slots
  std::vector<Stream> streams;
};

/// How many of a nest's outer loops come before the first inner one whose trips are independent.
[[nodiscard]] size_t sequential_levels(const Statement& loop);

/// Takes the outer `levels` loops of a perfect nest as sequential:
///   for n: s += x[9n + 1]   becomes   for n: { buffer = x[9n + 1];  s += buffer }
/// Buffers and slots follow `words`. Gives nothing if one trip's stream word is written by
/// another trip, or if a stream word's slots would not fit on a tile.
[[nodiscard]] std::optional<LoopBody> loop_body_of(CodeView nest, const AccessMap& map,
                                                   size_t levels, Int words);

}  // namespace tandem::grid::plan

// Which words still matter, followed backwards through a program's top level.
#pragma once

#include <vector>

#include "grid/plan/access_map.h"

namespace tandem::grid::plan {

class LiveWords {
 public:
  /// At the end of a program, where nothing is live.
  explicit LiveWords(Int words) : bits_(words / kBits + 1) {}

  [[nodiscard]] bool has(Int word) const {
    return (bits_[word / kBits] >> (word % kBits) & 1) != 0;
  }
  [[nodiscard]] bool has_any(const Hull& hull) const;
  void add(const Hull& hull);

  /// Moves from after some code to before it.
  void step_back(std::span<const Use> uses);

  /// The same, where the uses may be too many to list. All that might be read is then live.
  void step_back(const AccessMap& map);

 private:
  static constexpr Int kBits = 64;

  [[nodiscard]] static std::uint64_t part_of_block(const Hull& hull, Int block);

  std::vector<std::uint64_t> bits_;
};

/// Whether listing an access map's uses is quick enough to do for each statement of a large
/// program.
[[nodiscard]] bool is_quick_to_list(const AccessMap& map);

/// `code` without the writes that are never read. Every `recv` and `send` stays.
[[nodiscard]] Code without_dead_writes(Code code, Int words);

}  // namespace tandem::grid::plan

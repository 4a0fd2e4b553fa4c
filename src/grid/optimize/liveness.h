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

  /// The same, where the uses may be too many to list. Where it must give up, all that might be
  /// read is live.
  void step_back(const AccessMap& map);

 private:
  static constexpr Int kBits = 64;

  [[nodiscard]] static std::uint64_t part_of_block(const Hull& hull, Int block);

  void set(Int word, bool live) {
    const std::uint64_t bit = std::uint64_t{1} << (word % kBits);
    std::uint64_t& block = bits_[word / kBits];
    block = live ? block | bit : block & ~bit;
  }

  /// False if that would take too long.
  bool step_back_exactly(const Hull& array, std::span<const Access* const> accesses);

  std::vector<std::uint64_t> bits_;
  Int points_left_ = Int{1} << 32;  // for step_back_exactly(): some tens of seconds
};

/// Whether listing an access map's uses is quick enough to do for each statement of a large
/// program.
[[nodiscard]] bool is_quick_to_list(const AccessMap& map);

/// `code` without the writes that are never read. Every `recv` and `send` stays.
[[nodiscard]] Code without_dead_writes(Code code, Int words);

}  // namespace tandem::grid::plan

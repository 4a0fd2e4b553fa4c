#pragma once

#include <algorithm>
#include <map>
#include <optional>

#include "grid/plan/access_map.h"

namespace tandem::grid::plan {

/// Gives each trip of a loop its own copy of some scratch, so that trips can be interleaved:
///   for q: { s = f(q);  out[q] = s }   becomes   for q: { own[q] = f(q);  out[q] = own[q] }
/// Only written words are copied, so a scratch field in an array of records takes no more room than
/// an array of its own would.
class Expansion {
 public:
  /// `arrays` are scratch under `loop`, in ascending order. The copies follow `words`. Gives
  /// nothing if they are too large, or an operand names both written words and others.
  [[nodiscard]] static std::optional<Expansion> of(const Statement& loop,
                                                   std::span<const Hull> arrays, Int words);

  [[nodiscard]] bool has(Int word) const { return std::ranges::binary_search(written_, word); }
  [[nodiscard]] Int end() const { return end_; }

  /// The loop's body, on the copies.
  [[nodiscard]] Code applied_to(Code body) const;

  /// Puts the last trip's scratch where the loop would have left it.
  [[nodiscard]] Code last_values() const;

 private:
  /// An array as records of `period` words, of which `fields` are written.
  struct Records {
    Int period = 0;
    std::map<Int, Int> fields;  // from its place in a record to that in the copy's
    Int first = 0;              // of the first trip's copy
    Int size = 0;               // of each trip's
  };

  [[nodiscard]] Address own(Address address) const;

  std::vector<Hull> arrays_;
  std::vector<Records> records_;
  std::vector<Int> written_;  // in ascending order
  Int trips_ = 0;
  Int end_ = 0;
};

}  // namespace tandem::grid::plan

// An instruction-by-instruction walk, written from the format's definition. It reads only what the
// file says (offsets, starts, names), and shares no placement, pricing or arithmetic with the
// product.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grid/program.h"

namespace tandem::grid::oracle {

struct Walk {
  Cost cost;
  std::vector<std::uint64_t> reads, writes;  // by address
  std::int64_t written_words = 0;

  /// The path of the first unwritten read, and its address. The walk stops there.
  std::optional<std::pair<std::string, std::int64_t>> unwritten_read;

  /// Nothing where a word depends on which of two NaNs' payloads propagates, which is unspecified.
  std::vector<std::optional<Word>> memory, output;
};

[[nodiscard]] Walk walk(const Program& program, const std::vector<Word>& input);

/// The index of the first word that differs from what is specified, or nothing.
[[nodiscard]] std::optional<std::size_t> first_difference(
    const std::vector<std::optional<Word>>& expected, const std::vector<Word>& actual);

}  // namespace tandem::grid::oracle

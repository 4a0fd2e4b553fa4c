// Seeded random programs with negative, zero and overlapping strides, non-zero starts, empty loops,
// aliased operands, carried dependences, private arrays and remote words.
#pragma once

#include <functional>
#include <random>
#include <vector>

#include "grid/program.h"

namespace tandem::grid::arbitrary {

struct Shape {
  bool initialised =
      true;             // every word is received first; otherwise the program may well be invalid
  bool remote = false;  // the words lie across the edges of tiles
  std::int64_t max_runs = 300;  // of any one instruction
};

[[nodiscard]] Program program(std::mt19937& random, const Shape& shape = {});

/// Mostly ordinary numbers, with zeros, subnormals, infinities and NaNs among them.
[[nodiscard]] std::vector<Word> words(std::mt19937& random, std::uint64_t count);

/// Calls `check` with generators of `cases` fixed seeds, until one fails. To try others, pass
/// --gtest_random_seed=N.
void for_each_seed(unsigned cases, const std::function<void(std::mt19937&)>& check);

}  // namespace tandem::grid::arbitrary

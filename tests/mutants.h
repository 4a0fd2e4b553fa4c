#pragma once

#include <gmock/gmock.h>

#include <array>
#include <random>

#include "core/error.h"

namespace tandem::test {

/// Gives `read` seeded corruptions of `sample`. It may accept each or throw InputError, and must
/// do both often enough to show that the corruptions reach past its first check.
template <typename Read>
void read_mutants(const std::string& sample, int count, Read read) {
  static constexpr std::array kWords{"0", "-1", "16777216", "2147483647", "99999999999999999999",
                                     "x", ",",  "\"",       "'",          "\n",
                                     " ", ":",  "[",        "]",          "(",
                                     ")", "{{", "}}",       "*a",         "#"};
  std::mt19937 random(1);
  int accepted = 0;
  for (int mutant = 0; mutant < count; ++mutant) {
    std::string text = sample;
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
      const std::array<std::string, 4> insertions{"", kWords[random() % kWords.size()],
                                                  std::string(1, static_cast<char>(random())),
                                                  sample.substr(random() % sample.size(), 12)};
      const size_t place = random() % (text.size() + 1);
      const size_t removed = random() % 3;
      text.replace(place, removed, insertions[random() % insertions.size()]);
    }
    try {
      read(text);
      ++accepted;
    } catch (const InputError&) {
      continue;
    } catch (const std::exception& error) {
      FAIL() << error.what() << " on:\n" << text;
    }
  }
  EXPECT_GT(accepted, count / 100);
  EXPECT_LT(accepted, count - count / 100);
}

}  // namespace tandem::test

// The program image: eight header words, then two words for each instruction.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "isa.h"
#include "machine.h"

namespace tinytpu {

inline constexpr int kHeaderWords = 8;

[[nodiscard]] constexpr int64_t image_words(int64_t instructions) {
  return kHeaderWords + 2 * instructions;
}

/// Totals over the instructions that a run executes. All but `issues` go into the header.
struct Totals {
  int issues = 0;
  int load_rows = 0;
  int spad_steps = 0;
  int vr_steps = 0;
  int multiplies = 0;
  int multiply_rows = 0;
  int accumulator_steps = 0;
  int store_rows = 0;
  int span_a = 0;
  int span_b = 0;
};

/// `text` must have passed the validator, which also gives its totals.
[[nodiscard]] std::vector<uint8_t> pack_image(const Machine& machine, const Text& text,
                                              const Totals& totals);

[[nodiscard]] std::vector<uint64_t> words_of(std::span<const uint8_t> image);
[[nodiscard]] Text unpack_text(const Machine& machine, std::span<const uint64_t> words);

}  // namespace tinytpu

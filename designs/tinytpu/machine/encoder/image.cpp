#include "image.h"

#include <cstring>

namespace tinytpu {
namespace {

constexpr int kOpBits = 6;
constexpr int kFieldBits = 12;
constexpr int kCountBits = 8;
constexpr int kCountShift = kOpBits + 4 * kFieldBits;
constexpr int kTargetBits = 4;
constexpr int kLevelBits = 3;
constexpr int kStrideShift = kTargetBits + kLevelBits;

uint64_t placed(int value, int shift) { return static_cast<uint64_t>(value) << shift; }

int bits_of(uint64_t word, int shift, int width) {
  return static_cast<int>(word >> shift & ((uint64_t{1} << width) - 1));
}

uint64_t operation_word(const Instruction& instruction) {
  uint64_t word = static_cast<uint64_t>(instruction.op) | placed(instruction.nr, kCountShift);
  for (int f = 0; f < 4; ++f) {
    word |= placed(instruction.fields()[f]->base, kOpBits + f * kFieldBits);
  }
  return word;
}

uint64_t address_word(const Machine& machine, const Instruction& instruction) {
  uint64_t word = 0;
  int shift = 0;
  for (int f = 0; f < 4; ++f) {
    for (const Term& term : instruction.fields()[f]->terms) {
      word |= placed(f + 1, shift) | placed(term.level, shift + kTargetBits) |
              placed(term.stride, shift + kStrideShift);
      shift += machine.term_bits();
    }
  }
  return word;
}

Instruction unpack_instruction(const Machine& machine, uint64_t operation, uint64_t address) {
  Instruction instruction{.op = static_cast<Op>(bits_of(operation, 0, kOpBits)),
                          .nr = bits_of(operation, kCountShift, kCountBits)};
  for (int f = 0; f < 4; ++f) {
    instruction.fields()[f]->base = bits_of(operation, kOpBits + f * kFieldBits, kFieldBits);
  }
  for (int t = 0; t < machine.agu_terms; ++t) {
    const uint64_t term = address >> (t * machine.term_bits());
    const int target = bits_of(term, 0, kTargetBits);
    if (target < 1 || target > 4) continue;
    instruction.fields()[target - 1]->terms.push_back(
        {.level = bits_of(term, kTargetBits, kLevelBits),
         .stride = bits_of(term, kStrideShift, machine.term_bits() - kStrideShift)});
  }
  return instruction;
}

}  // namespace

std::vector<uint8_t> pack_image(const Machine& machine, const Text& text, const Totals& totals) {
  std::vector<uint64_t> words = {
      text.size(),
      placed(totals.load_rows, 0),
      placed(totals.spad_steps, 0),
      placed(totals.vr_steps, 0),
      placed(totals.multiplies, 0) | placed(totals.multiply_rows, 16),
      placed(totals.accumulator_steps, 0),
      placed(totals.store_rows, 0),
      placed(totals.span_a, 0) | placed(totals.span_b, 16),
  };
  for (const Instruction& instruction : text) {
    words.push_back(operation_word(instruction));
    words.push_back(address_word(machine, instruction));
  }
  std::vector<uint8_t> image(words.size() * sizeof(uint64_t));
  std::memcpy(image.data(), words.data(), image.size());
  return image;
}

std::vector<uint64_t> words_of(std::span<const uint8_t> image) {
  std::vector<uint64_t> words(image.size() / sizeof(uint64_t));
  std::memcpy(words.data(), image.data(), words.size() * sizeof(uint64_t));
  return words;
}

Text unpack_text(const Machine& machine, std::span<const uint64_t> words) {
  Text text;
  for (size_t at = kHeaderWords; at + 1 < words.size(); at += 2) {
    text.push_back(unpack_instruction(machine, words[at], words[at + 1]));
  }
  return text;
}

}  // namespace tinytpu

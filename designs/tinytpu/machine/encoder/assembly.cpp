#include "assembly.h"

#include <charconv>
#include <cstdint>

#include "refused.h"

namespace tinytpu {
namespace {

/// Indexed by opcode.
constexpr std::array<std::string_view, 11> kMnemonics = {
    "nop", "dma_ld", "", "vld", "mm", "vadd", "vrelu", "mvout", "loop", "endloop", "mmp"};
constexpr std::array<std::string_view, 4> kFieldNames = {"f0", "f1", "f2", "f3"};

[[noreturn]] void unreadable(const char* expected, std::string_view found) {
  throw Refused({.cause = "other",
                 .detail = std::string("expected ") + expected + ": '" + std::string(found) + "'"});
}

/// Removes and returns the start of `rest`, up to the first of `separators`, which is dropped.
std::string_view take_until(std::string_view& rest, std::string_view separators) {
  const std::string_view piece = rest.substr(0, rest.find_first_of(separators));
  rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
  return piece;
}

std::string_view take_word(std::string_view& line) {
  std::string_view word;
  while (word.empty() && !line.empty()) word = take_until(line, " \t\r");
  return word;
}

int parse_number(std::string_view digits) {
  uint16_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc() || end != digits.end()) unreadable("a number", digits);
  return value;
}

Field parse_field(std::string_view sum) {
  Field field;
  do {
    std::string_view part = take_until(sum, "+");
    if (!part.contains('*')) {
      field.base += parse_number(part);
      continue;
    }
    const int stride = parse_number(take_until(part, "*"));
    if (!part.starts_with('i')) unreadable("a loop index such as i0", part);
    field.terms.push_back({.level = parse_number(part.substr(1)), .stride = stride});
  } while (!sum.empty());
  return field;
}

int index_of(std::span<const std::string_view> names, std::string_view name, const char* expected) {
  for (int i = 0; i < std::ssize(names); ++i) {
    if (names[i] == name) return i;
  }
  unreadable(expected, name);
}

Instruction parse_instruction(std::string_view mnemonic, std::string_view operands) {
  Instruction instruction{.op = static_cast<Op>(index_of(kMnemonics, mnemonic, "an opcode"))};
  for (auto operand = take_word(operands); !operand.empty(); operand = take_word(operands)) {
    const std::string_view name = take_until(operand, "=");
    if (name == "nr") {
      instruction.nr = parse_number(operand);
    } else {
      *instruction.fields()[index_of(kFieldNames, name, "f0 to f3, or nr")] = parse_field(operand);
    }
  }
  return instruction;
}

std::string print_field(const Field& field) {
  std::string sum = field.base != 0 ? std::to_string(field.base) : "";
  for (const Term& term : field.terms) {
    if (!sum.empty()) sum += '+';
    sum += std::to_string(term.stride) + "*i" + std::to_string(term.level);
  }
  return sum;
}

std::string print_instruction(const Instruction& instruction) {
  const auto opcode = static_cast<size_t>(instruction.op);
  std::string line(opcode < kMnemonics.size() ? kMnemonics[opcode] : "");
  if (line.empty()) line = "op" + std::to_string(opcode);
  for (size_t f = 0; f < kFieldNames.size(); ++f) {
    const std::string sum = print_field(*instruction.fields()[f]);
    if (!sum.empty()) line.append(" ").append(kFieldNames[f]).append("=").append(sum);
  }
  if (instruction.nr != 0) line += " nr=" + std::to_string(instruction.nr);
  return line;
}

}  // namespace

Text parse_assembly(std::string_view source) {
  Text text;
  while (!source.empty()) {
    std::string_view line = take_until(source, "\n");
    line = take_until(line, "#");
    const std::string_view mnemonic = take_word(line);
    if (!mnemonic.empty()) text.push_back(parse_instruction(mnemonic, line));
  }
  return text;
}

std::string print_assembly(const Text& text) {
  std::string source;
  size_t depth = 0;
  for (const Instruction& instruction : text) {
    if (instruction.op == Op::endloop && depth > 0) --depth;
    source.append(2 * depth, ' ').append(print_instruction(instruction)).append("\n");
    if (instruction.op == Op::loop) ++depth;
  }
  return source;
}

}  // namespace tinytpu

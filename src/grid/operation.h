// The instruction set: names, operand counts and what each operation computes.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "grid/machine.h"

namespace tandem::grid {

/// The 15 opcodes, and `loop` for a program's other kind of node.
enum class Op : std::uint8_t {
  set,
  recv,
  send,
  copy,
  bit_not,
  abs,
  add,
  sub,
  mul,
  div,
  cmp,
  bit_and,
  bit_or,
  bit_xor,
  select,
  loop,
};
inline constexpr std::size_t kOpcodes = 15;

enum class Predicate : std::uint8_t { eq, ne, lt, le, gt, ge };

inline constexpr std::array<std::string_view, kOpcodes> kOpcodeNames = {
    "set", "recv", "send", "copy", "not", "abs", "add",   "sub",
    "mul", "div",  "cmp",  "and",  "or",  "xor", "select"};
inline constexpr std::array<std::string_view, 6> kPredicateNames = {"eq", "ne", "lt",
                                                                    "le", "gt", "ge"};

[[nodiscard]] std::string_view name_of(Op op);
[[nodiscard]] std::string_view name_of(Predicate predicate);
[[nodiscard]] std::optional<Op> opcode_named(std::string_view name);
/// What to tell someone who wrote `name` for an opcode.
[[nodiscard]] std::string unknown_opcode(std::string_view name);
[[nodiscard]] std::optional<Predicate> predicate_named(std::string_view name);

constexpr std::size_t source_count(Op op) {
  if (op == Op::set || op == Op::recv || op == Op::loop) return 0;
  if (op == Op::send || op == Op::copy || op == Op::bit_not || op == Op::abs) return 1;
  return op == Op::select ? 3 : 2;
}

constexpr bool has_destination(Op op) { return op != Op::send && op != Op::loop; }
constexpr std::size_t operand_count(Op op) {
  return source_count(op) + (has_destination(op) ? 1 : 0);
}
constexpr bool uses_tape(Op op) { return op == Op::recv || op == Op::send; }

constexpr Word to_word(float value) { return std::bit_cast<Word>(value); }
constexpr float to_float(Word word) { return std::bit_cast<float>(word); }

inline constexpr Word kSignBit = 0x8000'0000;

constexpr bool holds(Predicate predicate, Word a, Word b) {
  switch (predicate) {
    case Predicate::eq:
      return a == b;
    case Predicate::ne:
      return a != b;
    case Predicate::lt:
      return to_float(a) < to_float(b);
    case Predicate::le:
      return to_float(a) <= to_float(b);
    case Predicate::gt:
      return to_float(a) > to_float(b);
    case Predicate::ge:
      return to_float(a) >= to_float(b);
  }
  return false;
}

/// The result of an operation on its sources. The opcodes that only move a word return `a`.
[[gnu::always_inline]] constexpr Word apply(Op op, Predicate predicate, Word a, Word b, Word c) {
  switch (op) {
    case Op::bit_not:
      return ~a;
    case Op::abs:
      return a & ~kSignBit;
    case Op::add:
      return to_word(to_float(a) + to_float(b));
    case Op::sub:
      return to_word(to_float(a) - to_float(b));
    case Op::mul:
      return to_word(to_float(a) * to_float(b));
    case Op::div:
      return to_word(to_float(a) / to_float(b));
    case Op::cmp:
      return holds(predicate, a, b) ? 1 : 0;
    case Op::bit_and:
      return a & b;
    case Op::bit_or:
      return a | b;
    case Op::bit_xor:
      return a ^ b;
    case Op::select:
      return a != 0 ? b : c;
    default:
      return a;
  }
}

}  // namespace tandem::grid

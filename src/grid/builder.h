// Writes grid programs from C++:
//
//   Builder b;
//   const Array x = b.region("x", 100);
//   const Ref sum = b.region("sum", 1)[0];
//   b.set(sum, 0.0F);
//   b.loop("i", 100, [&](const Index& i) {
//     b.recv(x[i]);
//     b.add(sum, sum, x[i]);
//   });
//   b.send(sum);
//   const Program program = b.finish();
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "grid/program.h"

namespace tandem::grid {

/// A constant plus multiples of loop variables.
struct Index {
  std::int64_t offset = 0;
  std::vector<Term> terms;

  Index(std::int64_t constant = 0) : offset(constant) {}
};

[[nodiscard]] Index operator+(Index a, const Index& b);
[[nodiscard]] Index operator*(std::int64_t factor, Index index);
[[nodiscard]] inline Index operator*(const Index& index, std::int64_t factor) {
  return factor * index;
}
[[nodiscard]] inline Index operator-(const Index& a, const Index& b) { return a + (-1 * b); }

/// One word of a region.
struct Ref {
  std::uint32_t region = 0;
  Index index;
};

/// A region, to be indexed.
struct Array {
  std::uint32_t region = 0;
  std::int64_t words = 0;

  [[nodiscard]] Ref operator[](const Index& index) const {
    return {.region = region, .index = index};
  }
};

/// Instructions take their destination first. Mistakes are reported by finish(), with their place.
class Builder {
 public:
  using Body = std::function<void(const Index&)>;

  /// Regions are placed in this order, so the first declared is the cheapest to use.
  Array region(std::string name, std::int64_t words);

  /// Calls `body` once, with the loop's variable, to write the loop's instructions.
  void loop(const std::string& variable, std::int64_t count, const Body& body) {
    loop(variable, 0, count, body);
  }
  void loop(const std::string& variable, std::int64_t start, std::int64_t count, const Body& body);

  /// The two halves of loop(), for callers that cannot pass a function.
  Index begin_loop(const std::string& variable, std::int64_t start, std::int64_t count);
  void end_loop();

  void set_word(const Ref& to, Word word) { emit(Op::set, {to}, Predicate::lt, word); }
  void set(const Ref& to, float value) { set_word(to, to_word(value)); }
  void recv(const Ref& to) { emit(Op::recv, {to}); }
  void send(const Ref& from) { emit(Op::send, {from}); }
  void copy(const Ref& to, const Ref& a) { emit(Op::copy, {a, to}); }
  void bit_not(const Ref& to, const Ref& a) { emit(Op::bit_not, {a, to}); }
  void abs(const Ref& to, const Ref& a) { emit(Op::abs, {a, to}); }
  void add(const Ref& to, const Ref& a, const Ref& b) { emit(Op::add, {a, b, to}); }
  void sub(const Ref& to, const Ref& a, const Ref& b) { emit(Op::sub, {a, b, to}); }
  void mul(const Ref& to, const Ref& a, const Ref& b) { emit(Op::mul, {a, b, to}); }
  void div(const Ref& to, const Ref& a, const Ref& b) { emit(Op::div, {a, b, to}); }
  void bit_and(const Ref& to, const Ref& a, const Ref& b) { emit(Op::bit_and, {a, b, to}); }
  void bit_or(const Ref& to, const Ref& a, const Ref& b) { emit(Op::bit_or, {a, b, to}); }
  void bit_xor(const Ref& to, const Ref& a, const Ref& b) { emit(Op::bit_xor, {a, b, to}); }
  void cmp(const Ref& to, const Ref& a, Predicate predicate, const Ref& b) {
    emit(Op::cmp, {a, b, to}, predicate);
  }
  void select(const Ref& to, const Ref& condition, const Ref& then, const Ref& otherwise) {
    emit(Op::select, {condition, then, otherwise, to});
  }

  /// Any instruction. `operands` are its sources, then its destination.
  void emit(Op op, const std::vector<Ref>& operands, Predicate predicate = Predicate::lt,
            Word imm = 0);

  /// `json` is the text of an object.
  void metadata(std::string json) { program_.metadata = std::move(json); }

  /// The linked program. Leaves the builder empty.
  [[nodiscard]] Program finish();

 private:
  Program program_;
  std::unordered_map<std::string, std::uint32_t> variables_;
  std::vector<NodeId> open_loops_;
};

}  // namespace tandem::grid

// Instructions before they are packed into words. README.md says what they mean.
#pragma once

#include <array>
#include <utility>
#include <vector>

namespace tinytpu {

enum class Op {
  nop = 0,
  dma_ld = 1,
  vld = 3,
  mm = 4,
  vadd = 5,
  vrelu = 6,
  mvout = 7,
  loop = 8,
  endloop = 9,
  mmp = 10,
};

inline constexpr int kMaxField = 2047;
inline constexpr int kMaxCount = 127;

// The bits of f0 in `dma_ld`.
inline constexpr int kFromB = 1;
inline constexpr int kToVr = 2;

/// `stride` times the index of the open loop at `level`. Level 0 is the outermost.
struct Term {
  int level = 0;
  int stride = 1;
};

/// A constant plus address terms. Fields add and scale, so programs read like their formulas.
struct Field {
  Field(int constant = 0) : base(constant) {}
  explicit Field(Term term) : terms{term} {}

  int base = 0;
  std::vector<Term> terms;
};

inline Field operator+(Field sum, const Field& more) {
  sum.base += more.base;
  for (const Term& term : more.terms) sum.terms.push_back(term);
  return sum;
}

inline Field operator*(Field field, int factor) {
  field.base *= factor;
  for (Term& term : field.terms) term.stride *= factor;
  return field;
}

struct Instruction {
  Op op = Op::nop;
  Field f0 = 0;
  Field f1 = 0;
  Field f2 = 0;
  Field f3 = 0;
  int nr = 0;

  [[nodiscard]] std::array<const Field*, 4> fields() const { return {&f0, &f1, &f2, &f3}; }
  [[nodiscard]] std::array<Field*, 4> fields() { return {&f0, &f1, &f2, &f3}; }
};

/// A program's instructions, in the order in which they are stored.
using Text = std::vector<Instruction>;

/// Writes a program from top to bottom, keeping count of the open loops.
class TextBuilder {
 public:
  void add(Instruction instruction) { text_.push_back(std::move(instruction)); }

  /// Opens a loop and returns its index.
  Field loop(int trips) {
    add({.op = Op::loop, .nr = trips});
    return Field(Term{.level = depth_++});
  }

  void endloop() {
    add({.op = Op::endloop});
    --depth_;
  }

  /// Closes loops until only `depth` are open.
  void close_to(int depth) {
    while (depth_ > depth) endloop();
  }

  [[nodiscard]] int depth() const { return depth_; }
  [[nodiscard]] Text take() { return std::move(text_); }

 private:
  Text text_;
  int depth_ = 0;
};

}  // namespace tinytpu

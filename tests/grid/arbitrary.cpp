#include "grid/arbitrary.h"

#include <gtest/gtest.h>

#include <ranges>

#include "grid/builder.h"

namespace tandem::grid::arbitrary {
namespace {

class Generator {
 public:
  Generator(std::mt19937& random, const Shape& shape) : random_(random), shape_(shape) {}

  Program generate() {
    for (const std::int64_t words : {6, 6, 24, 40, 90, 130, 200}) {
      if (shape_.remote && below(3) == 0)
        b_.region("gap" + std::to_string(arrays_.size()), kTileWords - below(300));
      const Array array = b_.region("r" + std::to_string(arrays_.size()), words);
      arrays_.push_back(array);
      const std::int64_t known =
          shape_.initialised ? words : pick({words, words, words, words - 1, words / 2, 1});
      b_.loop("fill", known, [&](const Index& i) { b_.recv(array[i]); });
    }
    for (std::int64_t nests = 1 + below(3); nests > 0; --nests) loop(1);
    return b_.finish();
  }

 private:
  struct Variable {
    Index trip;  // from 0
    std::int64_t count;
  };

  std::int64_t below(std::int64_t bound) { return static_cast<std::int64_t>(random_() % bound); }
  std::int64_t pick(std::initializer_list<std::int64_t> values) {
    return values.begin()[below(std::ssize(values))];
  }

  void loop(std::int64_t runs, bool is_dot = false) {
    std::int64_t count = pick({2, 2, 3, 3, 4, 5, 7, 17, 20, 35, 70, below(2)});
    if (runs * count > shape_.max_runs) count = 2;
    const std::int64_t start = pick({0, 0, 0, 3, -5});
    const Ref product = scalar();
    const Ref sum = below(4) == 0 ? operand() : scalar();
    if (is_dot && below(4) != 0) b_.set(sum, 0);
    const auto outer_written = written_;
    b_.loop("v" + std::to_string(scope_.size()), start, count, [&](const Index& variable) {
      scope_.push_back({variable - start, count});
      if (is_dot) {
        b_.mul(product, operand(), operand());
        b_.add(sum, sum, product);
      } else {
        body(runs * count);
      }
      scope_.pop_back();
    });
    written_ = outer_written;
    if (is_dot) written_.push_back(sum);
  }

  void body(std::int64_t runs) {
    for (std::int64_t nodes = pick({1, 1, 1, 2, 2, 3, 4, below(2)}); nodes > 0; --nodes) {
      const std::int64_t kind = scope_.size() < 4 ? below(10) : 9;
      if (kind < 4) {
        loop(runs, kind == 0);
      } else if (kind == 4) {
        buffer_a_row();
      } else {
        instruction();
      }
    }
  }

  /// Fills a small array, and reads it back shifted, which may reach words that were not filled.
  void buffer_a_row() {
    const Array row = arrays_[below(3)];
    const std::int64_t stride = pick({1, 1, 2});
    for (const bool fills : {true, false}) {
      b_.loop("row", 3, [&](const Index& i) {
        scope_.push_back({i, 3});
        if (fills) b_.copy(row[stride * i], operand());
        if (!fills) b_.sub(operand(), row[(stride * (2 - i)) + pick({0, 0, 1})], operand());
        scope_.pop_back();
      });
    }
  }

  void instruction() {
    const auto op = static_cast<Op>(below(kOpcodes));
    std::vector<Ref> operands(operand_count(op));
    for (Ref& ref : operands)
      ref = !written_.empty() && below(2) == 0 ? written_[below(std::ssize(written_))] : operand();
    if (has_destination(op)) {
      operands.back() = below(4) == 0 ? operands.front() : (below(3) == 0 ? scalar() : operand());
      written_.push_back(operands.back());
    }
    b_.emit(op, operands, op == Op::cmp ? static_cast<Predicate>(below(6)) : Predicate::lt,
            op == Op::set ? words(random_, 1)[0] : 0);
  }

  Ref scalar() { return arrays_[below(2)][below(6)]; }

  Ref operand() {
    const Array array = arrays_[2 + below(std::ssize(arrays_) - 2)];
    Index index;
    std::int64_t reach = 0;
    for (const auto& [trip, count] : scope_ | std::views::reverse) {
      const std::int64_t stride = pick({0, 1, 1, 2, 3, reach + 1, reach + 1, reach + 1, reach + 2});
      const std::int64_t extent = stride * std::max<std::int64_t>(count - 1, 0);
      if (reach + extent >= array.words) continue;
      index = index + (below(5) == 0 ? extent - (stride * trip) : stride * trip);
      reach += extent;
    }
    const std::int64_t room = array.words - reach;
    return array[index + below(below(2) == 0 ? std::min<std::int64_t>(room, 2) : room)];
  }

  std::mt19937& random_;
  Shape shape_;
  Builder b_;
  std::vector<Array> arrays_;
  std::vector<Variable> scope_;
  std::vector<Ref> written_;  // by earlier instructions whose loops are still open
};

}  // namespace

Program program(std::mt19937& random, const Shape& shape) {
  return Generator(random, shape).generate();
}

std::vector<Word> words(std::mt19937& random, std::uint64_t count) {
  static constexpr Word kSpecial[] = {0,          0,          0x80000000, 1,
                                      0x007FFFFF, 0x00800000, 0x7F7FFFFF, 0x7F800000,
                                      0xFF800000, 0xFFC00000, 0x3F800000};
  std::vector<Word> words(count);
  for (Word& word : words) {
    word = random() % 12 == 0 ? kSpecial[random() % std::size(kSpecial)]
                              : (random() & 0x81FFFFFF) | 0x3E000000;
  }
  return words;
}

void for_each_seed(unsigned cases, const std::function<void(std::mt19937&)>& check) {
  const unsigned first = cases * GTEST_FLAG_GET(random_seed);
  for (unsigned seed = first; seed < first + cases && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    check(random);
  }
}

}  // namespace tandem::grid::arbitrary

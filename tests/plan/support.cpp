#include "plan/support.h"

#include <gtest/gtest.h>

#include <random>

#include "grid/plan/file.h"
#include "grid/plan/lower.h"
#include "grid/plan/score.h"
#include "grid/plan/trace.h"
#include "grid/plan/verify.h"

namespace tandem::grid::plan::test {
namespace {

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed), bitwise_(seed % 2 == 0) {}

  Program generate() {
    scalars_ = builder_.region("scalars", 5);
    for (const char* name : {"a", "b", "c", "d"}) arrays_.push_back(builder_.region(name, kWords));
    builder_.loop("i", 5, [&](const Index& i) { builder_.recv(scalars_[i]); });
    for (const Array& array : arrays_) {
      const bool received = pick(4) > 0;
      builder_.loop("i", kWords, [&](const Index& i) {
        received ? builder_.recv(array[i]) : builder_.set(array[i], 1.5F);
      });
    }
    for (Int left = 2 + pick(3); left > 0; --left) statement(3);
    builder_.loop("i", 1 + pick(5), [&](const Index& i) { builder_.send(scalars_[i]); });
    for (const Array& array : arrays_) {
      if (pick(4) > 0) builder_.loop("i", kWords, [&](const Index& i) { builder_.send(array[i]); });
    }
    return builder_.finish();
  }

 private:
  static constexpr Int kWords = 72;

  Int pick(Int choices) { return static_cast<Int>(random_() % choices); }
  Ref scalar() { return scalars_[pick(scalars_.words)]; }
  const Array& array() { return arrays_[pick(std::ssize(arrays_))]; }

  /// An index of any strides, or with `distinct` one that differs on each trip of the loops it
  /// uses.
  Index index(bool distinct) {
    Index result;
    Int low = 0;
    Int high = 0;
    for (size_t depth = loops_.size(); depth-- > 0;) {
      const auto& [variable, count] = loops_[depth];
      const Int size = distinct ? high - low + 1 : pick(4);
      const Int stride = pick(5) == 0 ? -size : size;
      if (pick(distinct ? 6 : 3) == 0 || high - low + size * (count - 1) >= kWords) continue;
      (stride < 0 ? low : high) += stride * (count - 1);
      result = result + stride * variable;
    }
    return result + (distinct && pick(2) == 0 ? 0 : pick(kWords - (high - low))) - low;
  }

  Ref source() { return pick(4) == 0 ? scalar() : array()[index(pick(2) == 0)]; }

  void combine(const Ref& to, const Ref& a, const Ref& b) {
    if (pick(6) == 0) return builder_.select(to, a, b, source());
    const Op op = bitwise_  ? (pick(5) == 0 ? Op::bit_or : Op::bit_xor)
                  : pick(2) ? Op::add
                            : Op::sub;
    builder_.emit(op, {a, b, to});
  }

  void loop(const std::function<void()>& body) {
    const Int count = pick(20) == 0 ? pick(2) : 2 + pick(6);
    builder_.loop(fmt::format("v{}", loops_.size()), count, [&](const Index& variable) {
      loops_.emplace_back(variable, std::max<Int>(count, 1));
      body();
      loops_.pop_back();
    });
  }

  void statement(int depth) {
    if (depth > 0 && (loops_.empty() ? pick(8) > 0 : pick(3) > 0)) {
      return loop([&] {
        for (Int left = pick(3) == 0 ? 2 + pick(2) : 1; left > 0; --left) statement(depth - 1);
      });
    }
    const Ref temporary = scalar();
    const Ref element = array()[index(true)];
    switch (pick(9)) {
      case 0:
        return combine(source(), source(), source());
      case 1:
        return combine(temporary, temporary, source());
      case 2:
        builder_.recv(temporary);
        return combine(element, temporary, source());
      case 3:
        builder_.cmp(temporary, source(), Predicate::lt, source());
        return builder_.send(pick(2) ? temporary : element);
      case 4:
        builder_.copy(temporary, source());
        loop([&] { combine(temporary, temporary, source()); });
        return builder_.copy(element, temporary);
      case 5:
        combine(temporary, source(), source());
        return combine(element, element, temporary);
      default:
        return combine(element, element, source());
    }
  }

  std::mt19937_64 random_;
  bool bitwise_;  // never mixed with arithmetic, which could then meet NaNs of several payloads
  Builder builder_;
  Array scalars_;
  std::vector<Array> arrays_;
  std::vector<std::pair<Index, Int>> loops_;
};

struct Walker {
  const Program& program;
  std::vector<Word>::const_iterator input;
  std::vector<Word> memory = std::vector<Word>(program.words + 1);
  std::vector<std::uint64_t> trips = std::vector<std::uint64_t>(kMaxNesting);
  std::vector<Word> output;

  void run(NodeId first, NodeId end) {
    for (NodeId id = first; id < end; id = program.nodes[id].end) {
      const Node& node = program.nodes[id];
      if (node.is_loop()) {
        for (trips[node.depth] = 0; trips[node.depth] < node.count; ++trips[node.depth]) {
          run(id + 1, node.end);
        }
        continue;
      }
      std::array<Word, 3> in{node.op == Op::recv ? *input++ : node.imm};
      for (size_t at = 0; const Operand& operand : program.sources_of(node)) {
        in.at(at++) = memory[program.address_of(operand, trips)];
      }
      const Word result = apply(node.op, node.predicate, in[0], in[1], in[2]);
      if (node.op == Op::send) {
        output.push_back(result);
      } else {
        memory[program.address_of(program.destination_of(node), trips)] = result;
      }
    }
  }
};

}  // namespace

Program random_program(std::uint64_t seed) { return Generator(seed).generate(); }

std::vector<Word> random_input(std::uint64_t seed, std::uint64_t words) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<float> value(0, 1);
  std::vector<Word> input(words);
  for (Word& word : input) word = random() % 8 == 0 ? random() % 10 : to_word(value(random));
  return input;
}

std::vector<Word> walk(const Program& program, const std::vector<Word>& input) {
  Walker walker{.program = program, .input = input.begin()};
  walker.run(0, static_cast<NodeId>(program.nodes.size()));
  return walker.output;
}

WireReport check_wires(const Plan& plan, const std::vector<Word>& input) {
  WireChecker checker({.input = input});
  trace_plan(plan, 0, [&](const TraceLine& line) {
    checker.add(line);
    return true;
  });
  return checker.finish();
}

void expect_faithful(const Plan& plan, const Program& source) {
  const std::vector<Word> input = random_input(source.instructions, source.input_words);
  const std::vector<Word> output = walk(source, input);
  const PlanScore score = score_plan(plan);
  const WireReport wires = check_wires(plan, input);
  EXPECT_EQ(wires.output, output);
  EXPECT_TRUE(wires.cost == score.total);
  EXPECT_TRUE(wires.instructions == score.instructions);
  EXPECT_TRUE(replay(plan).cost == score.total);
  EXPECT_EQ(walk(lower(parse_plan(plan_json(plan))), input), output);
}

}  // namespace tandem::grid::plan::test

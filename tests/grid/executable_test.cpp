#include "grid/executable.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include "grid/arbitrary.h"
#include "grid/builder.h"
#include "grid/execute/choose.h"
#include "grid/execute/flatten.h"
#include "grid/format.h"
#include "grid/oracle.h"
#include "grid/refusal.h"

namespace tandem::grid {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void expect_same_as_walk(const Program& program, std::mt19937& random) {
  const std::vector<Word> input = arbitrary::words(random, program.input_words);
  const oracle::Walk walk = oracle::walk(program, input);
  for (const Strategy strategy : {Strategy::scalar, Strategy::fastest, Strategy::eager}) {
    const RunResult result = Executable(program, strategy).run(input, true);
    ASSERT_EQ(oracle::first_difference(walk.memory, result.memory), std::nullopt)
        << program_json(program);
    ASSERT_EQ(oracle::first_difference(walk.output, result.output), std::nullopt)
        << program_json(program);
  }
}

class OnEachVectorWidth : public testing::TestWithParam<std::int64_t> {
  void SetUp() override {
    if ((hwy::SupportedTargets() & GetParam()) == 0) GTEST_SKIP() << "this processor lacks it";
    hwy::DisableTargets(GetParam() - 1);  // better targets have lower bits
    hwy::GetChosenTarget().DeInit();
  }
  void TearDown() override {
    hwy::DisableTargets(0);
    hwy::GetChosenTarget().DeInit();
  }
};

TEST_P(OnEachVectorWidth, RandomProgramsEqualAWalk) {
  arbitrary::for_each_seed(
      200, [](std::mt19937& random) { expect_same_as_walk(arbitrary::program(random), random); });
}

/// Each opcode and predicate in a loop of its own, with lengths that end in a partial vector.
TEST_P(OnEachVectorWidth, EveryOperationEqualsAWalk) {
  constexpr std::int64_t kLength = 1003;
  Builder b;
  const Array in = b.region("in", 3 * kLength);
  const Array out = b.region("out", kLength);
  b.loop("i", in.words, [&](const Index& i) { b.recv(in[i]); });
  const auto send_all = [&](Op op, Predicate predicate) {
    b.loop("i", kLength, [&](const Index& i) {
      std::vector<Ref> operands = {in[i], in[kLength + i], in[(2 * kLength) + i]};
      operands.resize(source_count(op));
      operands.push_back(out[i]);
      b.emit(op, operands, predicate);
      b.send(out[i]);
    });
  };
  for (auto op = static_cast<std::size_t>(Op::copy); op < kOpcodes; ++op)
    send_all(static_cast<Op>(op), Predicate::lt);
  for (int predicate = 0; predicate < 6; ++predicate)
    send_all(Op::cmp, static_cast<Predicate>(predicate));
  std::mt19937 random(1);
  expect_same_as_walk(b.finish(), random);
}

#if HWY_ARCH_X86
constexpr std::array<std::int64_t, 3> kTargets = {HWY_AVX3, HWY_AVX2, HWY_SSE2};
#else
constexpr std::array<std::int64_t, 1> kTargets = {HWY_STATIC_TARGET};
#endif
INSTANTIATE_TEST_SUITE_P(Executable, OnEachVectorWidth, testing::ValuesIn(kTargets),
                         [](const auto& target) { return hwy::TargetName(target.param); });

TEST(Executable, RandomProgramsReachEveryKindOfLaneLoop) {
  std::map<std::string, int> seen;
  arbitrary::for_each_seed(200, [&](std::mt19937& random) {
    const Program flat = flatten(arbitrary::program(random));
    for (const auto& [head, choice] : choose_lanes(flat, Strategy::eager)) {
      if (choice.loop.lane != head) ++seen["loops moved inside"];
      for (const Window& window : choice.loop.windows) {
        if (window.lane_stride == 0 && window.stored.size() > 1) ++seen["private array"];
        if (window.lane_stride < 0 && !window.stored.empty()) ++seen["backward scatter"];
      }
      for (NodeId id = head; id < flat.nodes[head].end; ++id) {
        if (flat.nodes[id].is_loop() && is_dot_product(flat, id)) ++seen["dot product"];
      }
    }
  });
  EXPECT_EQ(seen.size(), 4) << testing::PrintToString(seen);
}

Word result_of(Op op, Word a, Word b, Predicate predicate = Predicate::lt) {
  Builder builder;
  const Array r = builder.region("r", 2);
  builder.recv(r[0]);
  builder.recv(r[1]);
  builder.emit(op, {r[0], r[1], r[0]}, predicate);
  builder.send(r[0]);
  return Executable(builder.finish()).run(std::vector{a, b}).output.at(0);
}

TEST(Executable, KeepsTheEdgesOfFloatingPoint) {
  EXPECT_EQ(result_of(Op::add, 1, 1), 2U);                                   // subnormals
  EXPECT_EQ(result_of(Op::add, to_word(1), to_word(0x1p-24F)), to_word(1));  // a tie goes to even
  EXPECT_EQ(result_of(Op::cmp, 0, kSignBit, Predicate::eq), 0U);             // raw words
  EXPECT_EQ(result_of(Op::cmp, 0, kSignBit, Predicate::le), 1U);             // numbers
  EXPECT_EQ(result_of(Op::cmp, 0x7FC00001, 0x7FC00001, Predicate::eq), 1U);
  EXPECT_EQ(result_of(Op::cmp, 0x7FC00001, 0x7FC00001, Predicate::ge), 0U);
}

TEST(Executable, NeverFusesAProductIntoASum) {
  Builder b;
  const Array s = b.region("s", 2);
  const Array x = b.region("x", 2);
  const Array y = b.region("y", 2);
  const float near_one = 1 + 0x1p-12F;  // its square loses 2^-24 to rounding
  b.set(x[0], near_one);
  b.set(x[1], near_one);
  b.set(y[0], near_one);
  b.set(y[1], -near_one);
  b.loop("lane", 3, [&](const Index&) {
    b.set(s[0], 0);
    b.loop("i", 2, [&](const Index& i) {
      b.mul(s[1], x[i], y[i]);
      b.add(s[0], s[0], s[1]);
    });
    b.send(s[0]);
  });
  const Program program = b.finish();
  for (const Strategy strategy : {Strategy::scalar, Strategy::eager})
    EXPECT_THAT(Executable(program, strategy).run({}).output, ElementsAre(0, 0, 0));
}

TEST(Executable, RefusesATapeOfTheWrongLength) {
  Builder b;
  b.recv(b.region("a", 1)[0]);
  const Executable executable(b.finish());
  EXPECT_THAT(refusal_of([&] { return executable.run({}); }), HasSubstr("too short"));
  EXPECT_THAT(refusal_of([&] { return executable.run(std::vector<Word>(2)); }),
              HasSubstr("too long"));
}

}  // namespace
}  // namespace tandem::grid

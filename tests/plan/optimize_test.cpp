#include "grid/optimize/optimize.h"

#include <gtest/gtest.h>

#include "grid/benchmark_scorer.h"
#include "grid/executable.h"
#include "grid/optimize/dependence.h"
#include "grid/optimize/distribute.h"
#include "grid/optimize/liveness.h"
#include "grid/plan/assign_cells.h"
#include "grid/plan/lower.h"
#include "learn/mlp.h"
#include "plan/support.h"

namespace tandem::grid::plan::test {
namespace {

/// For each query, the label of the nearest of `points` points.
Program nearest_neighbour(Int points, Int features, Int queries) {
  Builder b;
  const Array s = b.region("s", 5);
  const Array q = b.region("q", features);
  const Array x = b.region("x", points * (features + 1));
  const Ref t = s[0], sum = s[1], nearer = s[2], best = s[3], label = s[4];
  b.loop("i", x.words, [&](const Index& i) { b.recv(x[i]); });
  b.loop("query", queries, [&](const Index&) {
    b.loop("f", features, [&](const Index& f) { b.recv(q[f]); });
    b.set(best, 1e30F);
    b.set_word(label, 0);
    b.loop("n", points, [&](const Index& n) {
      b.set(sum, 0);
      b.loop("f", features, [&](const Index& f) {
        b.sub(t, q[f], x[(features + 1) * n + f]);
        b.mul(t, t, t);
        b.add(sum, sum, t);
      });
      b.cmp(nearer, sum, Predicate::lt, best);
      b.select(best, nearer, sum, best);
      b.select(label, nearer, x[(features + 1) * n + features], label);
    });
    b.send(label);
  });
  b.send(best);
  return b.finish();
}

/// The fastest plan of a program that is too large for the wire checker, checked by running it.
Cost expect_same_output_when_fastest(const Program& source) {
  const auto parallelizer = Parallelizer::of(code_of(source), source.words, {.effort = 100'000});
  const Plan plan = assign_cells(parallelizer.value().draft({1e9}).value().plan);
  const std::vector<Word> input = random_input(3, source.input_words);
  EXPECT_EQ(Executable(lower(plan)).run(input).output, Executable(source).run(input).output);
  return score_plan(plan).total;
}

bool independent(const Statement& loop, size_t level = 0) {
  return trips_are_independent(AccessMap(alone(loop)), level);
}

TEST(Dependence, PrivateScalarsDoNotOrderTrips) {
  const Address t{0};
  EXPECT_TRUE(independent(loop_of(4, {copy_of(t, {10, {1}}), copy_of({20, {1}}, t)})));
  EXPECT_FALSE(independent(loop_of(4, {copy_of({20, {1}}, t), copy_of(t, {10, {1}})})));
}

TEST(Dependence, ScratchMayLieAmongTheResults) {
  const Address t{4};
  const Address odd{1, {2}};
  EXPECT_TRUE(independent(loop_of(4, {copy_of(t, odd), copy_of(odd, t)})));
  EXPECT_FALSE(independent(loop_of(4, {copy_of(odd, t), copy_of(t, odd)})));
  EXPECT_FALSE(independent(loop_of(4, {copy_of({3}, odd), copy_of(odd, {3})})));
}

TEST(Dependence, IsDecidedWordByWord) {
  EXPECT_TRUE(independent(loop_of(4, {copy_of({0, {2}}, {1, {2}})})));
  EXPECT_FALSE(independent(loop_of(4, {copy_of({0, {2}}, {2, {2}})})));
  const Statement columns = loop_of(3, {loop_of(4, {copy_of({4, {4, 1}}, {0, {4, 1}})})});
  EXPECT_FALSE(independent(columns, 0));
  EXPECT_TRUE(independent(columns, 1));
}

TEST(DeadWrites, AreDroppedInAndOutOfLoops) {
  const Statement fill = loop_of(10, {{.op = Op::set, .operands = {{0, {1}}}}});
  const Statement send{.op = Op::send, .operands = {{3, {1}}}};
  const Statement unread = loop_of(2, {copy_of({20}, {0}), copy_of({21}, {20}), send});
  EXPECT_EQ(work_of(without_dead_writes({fill, unread}, 30)).instructions, 2 + 2);
}

TEST(DeadWrites, AreFoundBeforeALoopTooLargeToList) {
  constexpr Int kWords = 3'000'000;
  const Address each{0, {1}};
  const Address next{1, {1}};
  const Statement fill = loop_of(kWords, {{.op = Op::set, .operands = {each}}});
  const Statement shift =
      loop_of(kWords - 1, {{.op = Op::bit_not, .operands = {each, next}}, copy_of(each, next)});
  ASSERT_FALSE(is_quick_to_list(AccessMap(alone(shift))));
  const Code kept = without_dead_writes({fill, shift, {.op = Op::send, .operands = {{7}}}}, kWords);
  EXPECT_EQ(work_of(kept).instructions, 1 + 2 * (kWords - 1) + 1);
}

TEST(Distribute, FreesTheWorkBetweenACounterAndASum) {
  Builder b;
  const Array s = b.region("s", 6);
  const Array x = b.region("x", 9);
  const Ref counter = s[0], sum = s[1], seed = s[2];
  for (const Array& array : {s, x})
    b.loop("i", array.words, [&](const Index& i) { b.recv(array[i]); });
  b.loop("n", 9, [&](const Index& n) {
    b.add(counter, counter, x[0]);
    b.mul(seed, counter, x[n]);
    b.loop("k", 3, [&](const Index& k) {
      b.copy(s[3 + k], x[k]);
      b.loop("step", 20, [&](const Index&) { b.add(s[3 + k], s[3 + k], seed); });
    });
    b.loop("k", 4, [&](const Index& k) { b.add(sum, sum, s[2 + k]); });
  });
  b.loop("i", 6, [&](const Index& i) { b.send(s[i]); });
  const Program source = b.finish();

  Code code = code_of(source);
  Int words = source.words;
  const Code parts = distributed(code[2], AccessMap(alone(code[2])), words).value();
  ASSERT_EQ(parts.size(), 3);
  EXPECT_TRUE(!independent(parts[0]) && independent(parts[1]) && !independent(parts[2]));
  code.insert_range(code.erase(code.begin() + 2), parts);
  const std::vector<Word> input = random_input(1, source.input_words);
  EXPECT_EQ(walk(program_of(code, words, "{}"), input), walk(source, input));
}

TEST(Optimize, ATinyLearnerKeepsItsBits) {
  for (const char* optimizer : {"sgd", "adam"}) {
    const Program source = learn::mlp_program({.features = 3,
                                               .width = 4,
                                               .epochs = 2,
                                               .batch = 2,
                                               .n_train = 4,
                                               .n_test = 3,
                                               .learning_rate = 0.1,
                                               .optimizer = optimizer,
                                               .nr_iterations = 1});
    const auto parallelizer = Parallelizer::of(code_of(source), source.words, {.effort = 500'000});
    const Plan plan = assign_cells(parallelizer.value().draft({1e9}).value().plan);
    expect_faithful(plan, source);
    EXPECT_GT(score_plan(plan).processors, 3);
  }
}

TEST(Optimize, TheFrontIsOrderedAndAboveTheBound) {
  const Program source = nearest_neighbour(8, 2, 20);
  const Optimized result = optimize(source, {.goal = Goal::time});
  ASSERT_GT(result.front.size(), 1);
  for (size_t at = 1; at < result.front.size(); ++at) {
    EXPECT_TRUE(result.front[at - 1].cost.energy_fj < result.front[at].cost.energy_fj);
    EXPECT_TRUE(result.front[at - 1].cost.cycles > result.front[at].cost.cycles);
  }
  EXPECT_TRUE(result.front.front().cost.energy_fj >= result.lower_bound.energy_fj);
  EXPECT_TRUE(result.front.back().cost.cycles >= result.lower_bound.cycles);
  EXPECT_TRUE(result.front.back().chosen);
  expect_faithful(std::get<Plan>(result.best->runnable), source);
}

TEST(Optimize, KeepsWithinAnEnergyLimit) {
  const Program source = nearest_neighbour(8, 2, 20);
  const Uint128 least = optimize(source, {}).best->score.cost.energy_fj;
  const Optimized within = optimize(source, {.goal = Goal::time, .max_energy_fj = least});
  EXPECT_TRUE(within.best->score.cost.energy_fj <= least);
  EXPECT_FALSE(optimize(source, {.max_energy_fj = least - 1}).best);
}

TEST(Optimize, SharesOutQueriesWhoseDataFitsNoTile) {
  const Program source = nearest_neighbour(700, 17, 16);
  EXPECT_TRUE(expect_same_output_when_fastest(source).cycles * 5 <
              score_program(source).cost.cycles);
}

TEST(Optimize, PassesALongSumFromTileToTile) {
  Builder b;
  const Ref sum = b.region("sum", 1)[0];
  const Array x = b.region("x", 14'000);
  b.recv(sum);
  b.loop("i", x.words, [&](const Index& i) { b.copy(x[i], sum); });
  b.loop("step", 600, [&](const Index&) {
    b.loop("i", x.words, [&](const Index& i) { b.bit_not(x[i], x[i]); });
    b.loop("i", x.words - 1, [&](const Index& i) { b.bit_xor(sum, sum, x[i]); });
  });
  b.send(sum);
  const Program source = b.finish();
  const auto parallelizer = Parallelizer::of(code_of(source), source.words, {.effort = 100'000});
  EXPECT_GT(score_plan(assign_cells(parallelizer.value().draft({1e9}).value().plan)).processors, 1);
}

TEST(Optimize, CutsUpARecurrenceThatFitsNoTile) {
  Builder b;
  const Array x = b.region("x", 30'000);
  b.recv(x[0]);
  b.recv(x[1]);
  b.loop("i", x.words - 2, [&](const Index& i) { b.bit_xor(x[i + 2], x[i + 1], x[i]); });
  b.loop("i", 100, [&](const Index& i) { b.send(x[299 * i]); });
  expect_same_output_when_fastest(b.finish());
}

TEST(Optimize, SerialResultsSuitTheBenchmarksScorer) {
  // With its zeroing dropped as dead, `late` is first written after that scorer has given up.
  Builder b;
  const Ref late = b.region("late", 1)[0];
  const Array x = b.region("x", 400);
  b.region("unused", 1000);
  b.set(late, 0);
  b.loop("i", 400, [&](const Index& i) { b.recv(x[i]); });
  b.loop("i", 400, [&](const Index& i) {
    b.loop("j", 400, [&](const Index& j) { b.add(x[i], x[i], x[j]); });
  });
  b.copy(late, x[0]);
  b.loop("i", 400, [&](const Index& i) { b.send(x[i]); });
  b.send(late);
  const Optimized result = optimize(b.finish(), {.serial = true});
  EXPECT_TRUE(result.best->score.cost.energy_fj < result.source.energy_fj);
  EXPECT_EQ(benchmark_scorer_objection(std::get<Program>(result.best->runnable)), std::nullopt);
}

}  // namespace
}  // namespace tandem::grid::plan::test

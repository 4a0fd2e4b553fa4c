#include "grid/wire_checker.h"

#include <gmock/gmock.h>

#include "grid/arbitrary.h"
#include "grid/builder.h"
#include "grid/oracle.h"
#include "grid/refusal.h"
#include "grid/score.h"
#include "grid/serial_trace.h"

namespace tandem::grid {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::vector<Cycle>>;

constexpr Tile kA{0, 0};
constexpr Tile kB{0, 1};

TraceAccess at(Tile tile, Cycle slot, Words words = {}, int cell = 0) {
  return {.at = {tile, {cell, 63}}, .slot = slot, .words = std::move(words)};
}

TraceLine line(Tile tile, Op op, std::vector<TraceAccess> accesses) {
  return {.tile = tile, .op = op, .accesses = std::move(accesses)};
}

WireReport check(const std::vector<TraceLine>& lines,
                 WireCheckOptions options = {.cells_start_written = true}) {
  WireChecker checker(std::move(options));
  for (const TraceLine& next : lines) checker.add(next);
  return checker.finish();
}

std::string verdict(const std::vector<TraceLine>& lines,
                    const WireCheckOptions& options = {.cells_start_written = true}) {
  return refusal_of<IllegalSchedule>([&] { return check(lines, options); });
}

TEST(WireChecker, FollowsAWordThroughTwoProcessors) {
  const WireReport report =
      check({line(kB, Op::send, {at(kB, 6, {{7, 8}})}), line(kA, Op::recv, {at(kA, 1, {{0}})}),
             line(kA, Op::copy, {at(kA, 2), at(kB, 5, {{3}, {4}})})},
            {.input = std::vector<Word>{42}});
  EXPECT_EQ(report.cost, (Cost{1024, 9}));
  EXPECT_THAT(report.output, testing::ElementsAre(42));
}

TEST(WireChecker, LetsIndependentWorkOverlap) {
  EXPECT_EQ(check({line(kA, Op::set, {at(kB, 2, {{0}, {1}})}),
                   line(kB, Op::set, {at(kA, 2, {{0}, {1}})})})
                .cost,
            (Cost{768, 3}));
}

TEST(WireChecker, HoldsAProcessorToOneAccess) {
  EXPECT_THAT(verdict({line(kA, Op::set, {at(kB, 2, {{0}, {1}})}), line(kA, Op::set, {at(kA, 2)})}),
              HasSubstr("rule 1"));
}

TEST(WireChecker, HoldsAScratchToOneAccessACycle) {
  EXPECT_THAT(
      verdict({line(kA, Op::set, {at(kB, 2, {{0}, {1}})}), line(kB, Op::set, {at(kB, 2, {}, 1)})}),
      HasSubstr("rule 2"));
}

TEST(WireChecker, HoldsALinkToOneWordACycle) {
  const auto two_receives = [](Cycle second) {
    return verdict(
        {line(kA, Op::recv, {at(kA, 1, {{0}})}), line(kB, Op::recv, {at(kB, 3, {{second, 2}})})});
  };
  EXPECT_THAT(two_receives(0), HasSubstr("rule 3"));
  EXPECT_EQ(two_receives(1), "accepted");
}

TEST(WireChecker, GivesEachLinkOnePlace) {
  const auto follow_a_waiting_word = [](Cycle second) {
    return verdict(
        {line(kA, Op::recv, {at(kA, 5, {{0}})}), line(kB, Op::recv, {at(kB, 7, {{second, 6}})})});
  };
  EXPECT_THAT(follow_a_waiting_word(4), HasSubstr("rule 4"));
  EXPECT_EQ(follow_a_waiting_word(5), "accepted");
}

TEST(WireChecker, GivesEachOwnerOnePendingRequest) {
  const auto two_writes = [](Cycle data) {
    return verdict({line(kB, Op::set, {at(kA, 2, {{0}, {1}})}),
                    line({1, 0}, Op::set, {at(kA, 3, {{0}, {data}}, 1)})});
  };
  EXPECT_THAT(two_writes(1), HasSubstr("rule 4: two requests"));
  EXPECT_EQ(two_writes(2), "accepted");
}

TEST(WireChecker, CanRequireABarrierBetweenAWriteAndAnothersRead) {
  const std::vector lines = {line(kA, Op::set, {at(kA, 0)}),
                             line(kB, Op::copy, {at(kA, 2, {{1}, {3}}), at(kB, 4)})};
  EXPECT_EQ(verdict(lines, {}), "accepted");
  EXPECT_THAT(verdict(lines, {.only_barriers_order = true}), HasSubstr("rule 5"));
  WireChecker checker({.only_barriers_order = true});
  checker.add(lines[0]);
  checker.barrier();
  checker.add(lines[1]);
  checker.barrier();
  EXPECT_THAT(
      refusal_of<IllegalSchedule>([&] { checker.add(line({9, 9}, Op::set, {at({9, 9}, 4)})); }),
      HasSubstr("rule 6"));
}

TEST(WireChecker, RefusesImpossibleTransfers) {
  EXPECT_THAT(verdict({line(kA, Op::set, {at(kB, 2)})}), HasSubstr("moves 2 words"));
  EXPECT_THAT(verdict({line(kA, Op::set, {at({0, 2}, 3, {{0}, {1}})})}), HasSubstr("2 links"));
  EXPECT_THAT(verdict({line(kA, Op::set, {at(kB, 1, {{0}, {1}})})}),
              HasSubstr("before it has crossed"));
  EXPECT_THAT(verdict({line(kA, Op::set, {at(kB, 2, {{1}, {0}})})}),
              HasSubstr("not behind its address"));
  EXPECT_THAT(verdict({line(kA, Op::copy, {at(kB, 1, {{0}, {1}}), at(kA, 3)})}),
              HasSubstr("reply leaves before"));
  EXPECT_THAT(verdict({line(kA, Op::set, {at(kA, 0, {}, 64)})}), HasSubstr("holds no data"));
  EXPECT_THAT(verdict({line(kA, Op::recv, {at(kB, 2, {{0, 1}})})}), HasSubstr("issuer's own tile"));
  EXPECT_THAT(verdict({line(kA, Op::send, {at(kA, 0, {{1}})})}, {}),
              HasSubstr("read before it is written"));
}

TEST(WireChecker, HoldsTapesToTheirLengthsAndPorts) {
  const TraceLine receive = line(kA, Op::recv, {at(kA, 1, {{0}})});
  EXPECT_THAT(verdict({receive}, {.input = std::vector<Word>(0)}), HasSubstr("tape empty"));
  EXPECT_THAT(verdict({receive}, {.input = std::vector<Word>(2)}), HasSubstr("not all received"));
  EXPECT_THAT(verdict({line({1, 0}, Op::send, {at({1, 0}, 0, {{1}})})},
                      {.input = std::vector<Word>(0), .cells_start_written = true}),
              HasSubstr("gap"));
}

TEST(Trace, ReplaysToTheScoresEnergyCyclesAndOutput) {
  arbitrary::for_each_seed(15, [](std::mt19937& random) {
    const Program program = arbitrary::program(random, {.remote = true, .max_runs = 100});
    const std::vector<Word> input = arbitrary::words(random, program.input_words);
    WireChecker checker({.input = input});
    trace_program(program, 0, [&](const TraceLine& next) {
      checker.add(next);
      return true;
    });
    const WireReport report = checker.finish();
    const Score score = score_program(program);
    EXPECT_EQ(report.cost, score.cost);
    EXPECT_EQ(report.instructions, score.instructions);
    EXPECT_EQ(oracle::first_difference(oracle::walk(program, input).output, report.output),
              std::nullopt);
  });
}

std::vector<std::string> lines_of(const Program& program, Uint128 first, std::size_t limit) {
  std::vector<std::string> lines;
  trace_program(program, first, [&](const TraceLine& next) {
    append_json(lines.emplace_back(), next);
    return lines.size() < limit;
  });
  return lines;
}

TEST(Trace, StartsAtAnyInstruction) {
  arbitrary::for_each_seed(15, [](std::mt19937& random) {
    const Program program = arbitrary::program(random, {.remote = true, .max_runs = 100});
    const std::vector<std::string> all = lines_of(program, 0, SIZE_MAX);
    for (std::size_t back = 0; back <= all.size(); back += 1 + (random() % (back + 1))) {
      const auto rest = std::span(all).last(back);
      EXPECT_THAT(lines_of(program, all.size() - back, 3),
                  testing::ElementsAreArray(rest.first(std::min<std::size_t>(back, 3))));
    }
  });
}

TEST(Trace, SkipsATrillionInstructionsWithoutWalkingThem) {
  Builder b;
  const Array a = b.region("a", 1);
  b.loop("i", 2'000'000'000'000, [&](const Index&) { b.set_word(a[0], 5); });
  EXPECT_THAT(
      lines_of(b.finish(), 1'000'000'000'000, 1),
      testing::ElementsAre(
          R"({"tile":[125,0],"op":"set","imm":5,"accesses":[{"cell":[125,0,96,63],"slot":1000000000000,"words":[]}]})"
          "\n"));
}

}  // namespace
}  // namespace tandem::grid

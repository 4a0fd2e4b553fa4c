#include "grid/score.h"

#include <gmock/gmock.h>

#include "grid/arbitrary.h"
#include "grid/benchmark_scorer.h"
#include "grid/builder.h"
#include "grid/histogram.h"
#include "grid/initialisation.h"
#include "grid/oracle.h"
#include "grid/placement.h"
#include "grid/refusal.h"

namespace tandem::grid {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(Placement, FillsTheNearestTilesCheapestCellsFirst) {
  EXPECT_EQ(location_of(1), (Location{{125, 0}, {96, 63}}));
  EXPECT_EQ(location_of(2), (Location{{125, 0}, {31, 63}}));
  EXPECT_EQ(location_of(12'287), (Location{{125, 0}, {0, 127}}));
  EXPECT_EQ(location_of(12'288), (Location{{124, 0}, {96, 63}}));
  EXPECT_EQ(location_of(24'575), (Location{{126, 0}, {96, 63}}));
  EXPECT_EQ(location_of(36'862), (Location{{125, 1}, {64, 31}}));
  EXPECT_EQ(location_of(49'150), (Location{{123, 0}, {96, 63}}));
  EXPECT_EQ(location_of(kMaxWords), (Location{{0, 124}, {0, 127}}));
  EXPECT_THAT(placement_sha256(3), StartsWith("47b0180bae475d5e"));
}

TEST(Machine, PricesSingleAccesses) {
  const Location a{{0, 0}, {0, 63}};
  const Location b{{0, 1}, {0, 63}};
  EXPECT_EQ(write_cost(a.tile, a), (Cost{128, 1}));
  EXPECT_EQ(tape_cost(a), (Cost{192, 2}));
  EXPECT_EQ(tape_cost(b), (Cost{320, 3}));
  EXPECT_EQ(read_cost(b.tile, a) + write_cost(b.tile, b), (Cost{512, 4}));
  EXPECT_EQ(read_cost(a.tile, a) + write_cost(a.tile, b), (Cost{512, 4}));
  EXPECT_EQ(tape_cost({{0, 124}, {0, 63}}), (Cost{16'064, 126}));
}

TEST(Score, OfAddingTwoInputs) {
  Builder b;
  const Array a = b.region("a", 3);
  b.recv(a[0]);
  b.recv(a[1]);
  b.add(a[2], a[0], a[1]);
  b.send(a[2]);
  const Json score = to_json(score_program(b.finish()));
  EXPECT_EQ(score["energy_fj"], 96'712);
  EXPECT_EQ(score["cycles"], 639);
  EXPECT_EQ(score["instructions"], 7);
  EXPECT_EQ(score["executed_instructions"]["copy"], 3);
  EXPECT_EQ(score["instruction_issuing_processors"], 3);
  std::vector<int> parts;
  for (const Json& part : score["components"])
    parts.insert(parts.end(), {part["energy_fj"].get<int>(), part["cycles"].get<int>()});
  EXPECT_THAT(parts, testing::ElementsAre(130, 2, 66, 1, 130, 2, 66, 1, 64'128, 504, 32'192, 129));
}

TEST(Score, KeepsEveryDigitPast64Bits) {
  Builder b;
  const Array a = b.region("a", 1);
  b.loop("i", kMaxInstructions, [&](const Index&) { b.set(a[0], 1); });
  EXPECT_THAT(to_text(to_json(score_program(b.finish()))),
              HasSubstr("\"energy_fj\":73786976294838206400,"));
}

TEST(Score, WrapsTapesPastTheLastPortIntoRemoteMemory) {
  Builder b;
  b.region("near", 12'000);
  const Array far = b.region("far", 600);
  b.loop("i", 600, [&](const Index& i) { b.recv(far[i]); });
  b.loop("i", 251, [&](const Index& i) { b.send(far[599 - i]); });
  const Program program = b.finish();
  const Score score = score_program(program);
  EXPECT_EQ(score.cost, oracle::walk(program, std::vector<Word>(600)).cost);
  const Json& ports = score.details["per_port_words"];
  EXPECT_EQ((Json{ports["input"][99], ports["input"][100], ports["output"][0], ports["output"][1]}),
            (Json{3, 2, 2, 1}));
}

TEST(Score, CountsHeavilyOverlappingStridesWithoutWalkingThem) {
  Builder b;
  const Array a = b.region("a", 20'000);
  Index index;
  for (const int stride : {2, 3, 5, 7})
    index = index + (stride * b.begin_loop("v" + std::to_string(stride), 0, 1000));
  b.set(a[index], 0);
  for (int loop = 0; loop < 4; ++loop) b.end_loop();
  const Program program = b.finish();

  const std::vector<std::uint64_t> counts = count_accesses(program);
  EXPECT_THAT(std::span(counts).subspan(1, 8), testing::ElementsAre(1, 0, 1, 1, 1, 2, 2, 3));
  Cost cost;
  for (std::int64_t address = 1; address <= program.words; ++address)
    cost += write_cost(kCentre, location_of(address)) * counts[address];
  const Score score = score_program(program);
  EXPECT_EQ(score.cost, cost);
  EXPECT_EQ(score.regions[0].accesses, 1'000'000'000'000U);
  EXPECT_EQ(score.details["peak_initialized_program_words"], (17 * 999) + 1 - 2);
}

TEST(Score, EqualsAWalkOnRandomPrograms) {
  arbitrary::for_each_seed(60, [](std::mt19937& random) {
    const Program program = arbitrary::program(random, {.remote = true});
    const oracle::Walk walk = oracle::walk(program, std::vector<Word>(program.input_words));
    const Score score = score_program(program);
    EXPECT_EQ(score.cost, walk.cost);
    EXPECT_TRUE(count_accesses(program, AccessKind::reads) == walk.reads);
    EXPECT_TRUE(count_accesses(program, AccessKind::writes) == walk.writes);

    Cost by_region = score.tape;
    for (const RegionShare& region : score.regions) by_region += region.cost;
    EXPECT_EQ(by_region, walk.cost);
    Uint128 by_tile = 0;
    for (const TileShare& tile : score.tiles) by_tile += tile.energy_fj;
    EXPECT_EQ(by_tile, walk.cost.energy_fj);
  });
}

TEST(Initialisation, AgreesWithAWalkOnRandomPrograms) {
  std::array<int, 2> verdicts{};
  arbitrary::for_each_seed(400, [&](std::mt19937& random) {
    const Program program = arbitrary::program(random, {.initialised = false, .max_runs = 100});
    const oracle::Walk walk = oracle::walk(program, std::vector<Word>(program.input_words));
    ++verdicts.at(walk.unwritten_read ? 1 : 0);
    if (!walk.unwritten_read) {
      EXPECT_EQ(prove_initialised(program), walk.written_words);
      return;
    }
    const std::string message = refusal_of([&] { return prove_initialised(program); });
    EXPECT_THAT(message, StartsWith(walk.unwritten_read->first + ":"));
    EXPECT_THAT(message, HasSubstr(fmt::format("(address {})", walk.unwritten_read->second)));
  });
  EXPECT_THAT(verdicts, testing::Each(testing::Gt(50)));
}

/// a[0] = 0, and then each a[i] = a[i - 1], for i from 1, reading `beyond` words further on.
Program chain(std::int64_t length, std::int64_t beyond = 0) {
  Builder b;
  const Array a = b.region("a", length + 2);
  b.set(a[0], 0);
  b.loop("i", 1, length, [&](const Index& i) { b.copy(a[i], a[i - 1 + beyond]); });
  return b.finish();
}

TEST(Initialisation, NamesTheInstructionIterationAndWord) {
  EXPECT_THAT(refusal_of([] { return prove_initialised(chain(10, 1)); }),
              StartsWith("body[1].body[0].src[0]: copy at i = 1 reads a[1] (address 2)"));
}

TEST(Initialisation, SaysTooComplexPastItsLimit) {
  EXPECT_EQ(prove_initialised(chain(5000)), 5001);
  EXPECT_THAT(refusal_of([] { return prove_initialised(chain(5000), 1000); }),
              StartsWith("body[1]: too complex"));
}

Program shuffle_within(std::int64_t words, std::int64_t written) {
  Builder b;
  const Array a = b.region("a", words);
  b.loop("i", written, [&](const Index& i) { b.set(a[i], 0); });
  b.loop("i", written / 2, [&](const Index& i) {
    b.loop("j", written / 2, [&](const Index& j) { b.copy(a[i], a[j]); });
  });
  return b.finish();
}

TEST(Initialisation, SettlesWholeLoopsAtOnce) {
  EXPECT_EQ(prove_initialised(shuffle_within(2'000'001, 2'000'000), 20'000), 2'000'000);
}

TEST(BenchmarkScorer, RefusesSomeValidPrograms) {
  EXPECT_EQ(benchmark_scorer_objection(shuffle_within(1000, 1000)), std::nullopt);
  EXPECT_THAT(benchmark_scorer_objection(shuffle_within(1001, 1000)),
              testing::Optional(HasSubstr("102002 node visits, in body[1]")));
  Builder b;
  const Array a = b.region("a", 1);
  b.set(a[0], -1);
  b.abs(a[0], a[0]);
  EXPECT_THAT(benchmark_scorer_objection(b.finish()),
              testing::Optional(HasSubstr("\"abs\", used at body[1]")));
}

}  // namespace
}  // namespace tandem::grid

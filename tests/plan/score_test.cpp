#include "grid/plan/score.h"

#include <gmock/gmock.h>

#include <random>

#include "grid/plan/builder.h"
#include "grid/plan/file.h"
#include "grid/plan/trace.h"
#include "plan/support.h"

namespace tandem::grid::plan::test {
namespace {

using testing::HasSubstr;

/// Tiles (0,0) and (0,1) with words 0 and 1 at distance 64, and word 0 of the first received.
Plan two_tiles(std::string_view phases, std::string_view kernels = "") {
  const auto rank =
      std::ranges::find(cells_by_distance(), 64, distance) - cells_by_distance().begin();
  return parse_plan(fmt::format(
      R"({{"format": "tandem-grid-plan", "version": 1, "words": 4, "kernels": [{1}], "body": [
        {{"place": [{{"tile": [0,0], "words": [0,1], "cells": [[{0},2]]}},
                    {{"tile": [0,1], "words": [0,1], "cells": [[{0},2]]}}]}},
        {{"recv": [{{"tile": [0,0], "tape_word": 0, "words": [0]}}]}}, {2}]}})",
      rank, kernels, phases));
}

std::string copy(int from_row, int read, int to_row, int write, std::string_view more = "") {
  return fmt::format(R"({{"from": {{"tile": [0,{}], "words": [{}]}},
                          "to": {{"tile": [0,{}], "words": [{}]}} {}}})",
                     from_row, read, to_row, write, more);
}

std::string exchange(const std::vector<std::string>& transfers) {
  return fmt::format(R"({{"exchange": [{}]}})", fmt::join(transfers, ","));
}

std::string refusal(std::string_view phases, std::string_view kernels = "") {
  try {
    std::ignore = score_plan(two_tiles(phases, kernels));
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(PlanScore, IsTheMachinesOwnExample) {
  for (const char* issuer : {"", R"(, "push": true)"}) {
    const Plan plan = two_tiles(exchange({copy(0, 0, 1, 0, issuer)}) +
                                R"(, {"send": [{"tile": [0,1], "tape_word": 0, "words": [0]}]})");
    EXPECT_TRUE((score_plan(plan).total == Cost{1024, 9}));
    EXPECT_EQ(check_wires(plan, {42}).output, std::vector<Word>{42});
  }
}

TEST(PlanScore, DoesNotWalkItsLoops) {
  const Plan plan =
      two_tiles(R"({"loop": 100000000000000000, "body": [)" + exchange({copy(0, 0, 1, 0)}) + "]}");
  EXPECT_TRUE((score_plan(plan).exchange == Cost{512, 4} * 100'000'000'000'000'000));
}

TEST(PlanScore, RefusesAnUnwrittenRead) {
  EXPECT_THAT(refusal(exchange({copy(0, 1, 1, 0)})),
              testing::MatchesRegex(
                  R"(body\[2\]: unwritten read: word 1 in cell \([0-9,]+\) of tile \(0,0\).*)"));
  EXPECT_THAT(refusal(R"({"compute": [{"tile": [0,1], "kernel": 0}]})", R"([["add", 0, 0, 0]])"),
              HasSubstr("of tile (0,1) is read before it is written"));
}

TEST(PlanScore, RefusesAnUnwrittenReadOnALaterTrip) {
  EXPECT_THAT(refusal(R"({"loop": 2, "body": [{"exchange": [{
                          "from": {"tile": [0,0], "words": [0], "strides": [1]},
                          "to": {"tile": [0,1], "words": [0]}}]}]})"),
              HasSubstr("body[2].body[0]: unwritten read: word 1"));
}

TEST(PlanScore, ForgetsAValueWhoseWordIsPlacedAgain) {
  EXPECT_THAT(refusal(R"({"place": [{"tile": [0,0], "words": [0], "cells": [0]}]},)" +
                      exchange({copy(0, 0, 1, 0)})),
              HasSubstr("unwritten read: word 0 in cell (64,31)"));
  EXPECT_THAT(refusal(exchange({copy(0, 0, 1, 3)})), HasSubstr("word 3 has no cell in tile (0,1)"));
}

TEST(PlanScore, RefusesRaces) {
  EXPECT_THAT(refusal(exchange({copy(0, 0, 1, 0), copy(0, 0, 1, 0, R"(, "push": true)")})),
              HasSubstr("body[2]: race: transfer 0 writes word 0 in cell ("));
  EXPECT_THAT(refusal(exchange({copy(0, 0, 1, 0), copy(1, 0, 0, 1)})),
              HasSubstr("transfer 1, which reads it"));
  EXPECT_EQ(refusal(exchange({copy(0, 0, 1, 0), copy(1, 0, 0, 1, R"(, "after": 0)")})), "accepted");
}

TEST(PlanScore, RefusesDeadlocks) {
  // The same processor must issue both, and the one that waits comes first.
  EXPECT_THAT(refusal(exchange({copy(1, 0, 1, 1, R"(, "after": 1)"), copy(0, 0, 1, 0)})),
              HasSubstr("body[2]: deadlock: transfer 0 waits for ever for transfer 1"));
  EXPECT_THAT(
      refusal(exchange({copy(0, 1, 1, 1, R"(, "after": 1)"), copy(1, 1, 0, 1, R"(, "after": 0)")})),
      HasSubstr("deadlock"));
}

TEST(PlanScore, RefusesTapesOutOfOrder) {
  EXPECT_THAT(refusal(R"({"recv": [{"tile": [0,1], "tape_word": 500, "words": [1]}]})"),
              HasSubstr("body[2].recv[0]: tape out of order: word 1 in cell ("));
  EXPECT_THAT(refusal(R"({"recv": [{"tile": [0,1], "tape_word": 250, "words": [1]}]})"),
              HasSubstr("no tile of column 1 does a recv of tape word 1"));
}

TEST(PlanScore, RefusesWhatIsOutOfRange) {
  EXPECT_THAT(refusal(exchange({copy(0, 0, 125, 0)})), HasSubstr("is not on the 250x125 grid"));
  EXPECT_THAT(refusal(exchange({copy(0, 4, 1, 0)})), HasSubstr("leave the range 0..3"));
  EXPECT_THAT(refusal(R"({"compute": [{"tile": [0,0], "kernel": 0}]})"), HasSubstr("no kernel 0"));
  EXPECT_THAT(refusal(R"({"compute": [{"tile": [0,0], "kernel": 0, "trips": [[1,2]]}]})",
                      R"([{"loop": 2, "body": [["set", [0,1], 7]]}])"),
              HasSubstr("the trips from 1 leave the range 0..1"));
  EXPECT_THAT(refusal(R"({"loop": 2, "body": [{"recv": []}]})"), HasSubstr("inside a loop"));
}

TEST(PlanFile, NamesThePlaceOfAMistake) {
  EXPECT_THAT(refusal(R"({"compute": [{"tile": [0,0], "kernel": 1.5}]})"),
              HasSubstr("body[2].compute[0].kernel: must be an index, but is 1.5"));
  EXPECT_THAT(refusal(R"({"compute": [{"tile": [0,0], "kernal": 0}]})"),
              HasSubstr("unknown key \"kernal\""));
  EXPECT_THAT(refusal(R"({"compute": []})", R"([["add", 0, 0]])"),
              HasSubstr("kernels[0][0]: `add` takes 3 arguments"));
}

TEST(PlanFile, OfANewerVersionIsRefused) {
  EXPECT_THAT([] { std::ignore = parse_plan(R"({"format": "tandem-grid-plan", "version": 2})"); },
              testing::ThrowsMessage<InputError>(HasSubstr("needs a newer Tandem")));
}

/// Many tiles in a small block send to many others at once, so links and scratches are contended.
Plan crowded_plan(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto tile = [&] { return Tile{int(random() % 5), int(random() % 3)}; };
  PlanBuilder builder;
  const size_t fill = builder.kernel({loop_of(6, {{.op = Op::set, .operands = {{0, {1}}}}})});
  for (int number = 0; number < 15; ++number) builder.compute({number % 5, number / 5}, fill);
  builder.begin_loop(2);
  for (Int word = 6; word < 80; ++word) {
    std::vector<Tile> to(1 + random() % 3);
    std::ranges::generate(to, tile);
    builder.move(tile(), {Int(random() % 3), {3}}, to, {word});
  }
  builder.end_loop();
  return builder.finish();
}

TEST(PlanScore, AgreesWithTheWiresUnderContention) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const Plan plan = crowded_plan(seed);
    const PlanScore score = score_plan(plan);
    EXPECT_TRUE(check_wires(plan, {}).cost == score.total) << seed;
    Uint128 by_tile = 0;
    for (const auto& [tile, energy_fj] : score.tile_energy) by_tile += energy_fj;
    EXPECT_TRUE(by_tile == score.total.energy_fj);
  }
}

TEST(PlanScore, AgreesWithTheWiresInRounds) {
  const Plan plan = two_tiles(R"({"compute": [{"tile": [0,0], "kernel": 0}]},
                                 {"rounds": 2, "exchange": [{"from": {"tile": [0,0], "words": [[0,2]]},
                                                             "to": {"tile": [0,1], "words": [1,0]}}]},
                                 {"send": [{"tile": [0,1], "tape_word": 0, "words": [0]}]})",
                              R"([["not", 1, 0]])");
  const WireReport wires = check_wires(plan, {5});
  EXPECT_TRUE(wires.cost == score_plan(plan).total);
  EXPECT_EQ(wires.output, std::vector<Word>{~Word{5}});
}

TEST(PlanTrace, StartsAtAnyLine) {
  const Plan plan = crowded_plan(1);
  const auto lines_from = [&](Uint128 first, size_t most) {
    std::vector<std::string> lines;
    trace_plan(plan, first, [&](const TraceLine& line) {
      append_json(lines.emplace_back(), line);
      return lines.size() < most;
    });
    return lines;
  };
  const std::vector<std::string> all = lines_from(0, 10'000);
  for (size_t first = 0; first < all.size(); first += 23) {
    EXPECT_THAT(lines_from(first, 1), testing::ElementsAre(all[first]));
  }
  EXPECT_TRUE(lines_from(all.size(), 1).empty());
}

TEST(PlanBuilder, KeepsHotWordsCheapInATileThatIsFull) {
  // Only two hot words are live at once, but taken in order of use they get three cells.
  constexpr Int early = 20'000, late = 20'001, first = 20'002, last = 20'003;
  const auto set = [](Int times, Int word) {
    return loop_of(times, {{.op = Op::set, .operands = {{word}}}});
  };
  const auto read = [](Int word) { return copy_of({word}, {word}); };
  const Statement fill = loop_of(kTileWords - 2, {{.op = Op::set, .operands = {{0, {1}}}}});
  const Statement read_all = loop_of(kTileWords - 2, {copy_of({0, {1}}, {0, {1}})});
  PlanBuilder builder;
  for (const Code& code : {Code{fill, set(4'000'000, first), set(3'000'000, early)},
                           Code{read(early), set(1'000'000, late)},
                           Code{read(late), set(2'000'000, last), read_all}}) {
    builder.compute({}, builder.kernel(code));
    builder.barrier();
  }
  EXPECT_TRUE(score_plan(builder.finish()).total.energy_fj <
              10'000'000 * 66 + 3 * kTileWords * 256);
}

TEST(PlanBuilder, GivesTheMostUsedWordTheCheapestCellAndReusesIt) {
  PlanBuilder builder;
  const auto hot = [](Int word) { return loop_of(100, {{.op = Op::set, .operands = {{word}}}}); };
  const Statement cold = loop_of(kTileWords - 1, {{.op = Op::set, .operands = {{0, {1}}}}});
  builder.compute({}, builder.kernel({cold, hot(20'000)}));
  builder.barrier();
  builder.compute({}, builder.kernel({hot(20'001)}));
  const PlanScore score = score_plan(builder.finish());
  const Int every_cell = std::ranges::fold_left(energy_by_rank(), Int{0}, std::plus{});
  EXPECT_TRUE(score.total.energy_fj == Uint128(every_cell + 199 * 64));
}

}  // namespace
}  // namespace tandem::grid::plan::test

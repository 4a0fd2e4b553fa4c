#include "nest/tiled_mapspace.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

namespace tandem {
namespace {

/// Runs a nest one element at a time and collects the port words that each staged tile touches.
class Walk {
 public:
  Walk(const Workload& workload, PortBytes ports, const Nest& nest)
      : w_(workload), ports_(ports), nest_(nest), loops_(nest.loops().first(nest.depth - 2)) {
    for (const Loop& loop : nest.loops().last(2)) side_[loop.rank] = loop.factor;
    while (c_stage_ < loops_.size() && loops_[c_stage_].rank != Rank::K) ++c_stage_;
    run({});
  }

  [[nodiscard]] uint64_t words() const {
    return touched_.size() + (w_.a_zero_point || w_.result == Result::requantised ? 1 : 0);
  }
  [[nodiscard]] int64_t multiplies() const { return multiplies_; }

 private:
  using Index = std::vector<int64_t>;

  void run(Index trips) {
    if (trips.size() == loops_.size()) return step(trips);
    const int factor = loops_[trips.size()].factor;
    for (trips.push_back(0); trips.back() < factor; ++trips.back()) run(trips);
  }

  void step(const Index& trips) {
    std::map<Rank, int64_t> block;
    for (size_t i = 0; i < trips.size(); ++i) {
      block[loops_[i].rank] = block[loops_[i].rank] * loops_[i].factor + trips[i];
    }
    const int64_t pixels = w_.m() / (w_.weights_per_image ? w_.images : 1);
    const int64_t blocks_in_tap = (w_.k + side_[Rank::K] - 1) / side_[Rank::K];
    const int64_t tap = block[Rank::K] / blocks_in_tap;
    block[Rank::K] %= blocks_in_tap;
    const auto each = [&](Rank rank, int64_t extent, const auto& visit) {
      const int64_t end = std::min(extent, (block[rank] + 1) * side_[rank]);
      for (int64_t i = block[rank] * side_[rank]; i < end; ++i) visit(i);
    };
    if (tap >= w_.taps()) return;
    each(Rank::M, pixels, [&](int64_t m) {
      each(Rank::K, w_.k, [&](int64_t k) {
        each(Rank::N, w_.n, [&](int64_t n) { multiply(trips, m, tap, k, n); });
      });
    });
  }

  void multiply(const Index& trips, int64_t m, int64_t tap, int64_t k, int64_t n) {
    ++multiplies_;
    const auto touch = [&](size_t stage, Index word) {
      word.insert(word.end(), trips.begin(), trips.begin() + stage);
      touched_.insert(std::move(word));
    };
    const auto inside = [](const Axis& axis, int64_t output, int64_t at) {
      const int64_t position = output * axis.stride + at * axis.dilation - axis.pad_before;
      return position >= 0 && position < axis.input;
    };
    if (inside(w_.rows, m / w_.columns.output() % w_.rows.output(), tap / w_.columns.taps) &&
        inside(w_.columns, m % w_.columns.output(), tap % w_.columns.taps)) {
      touch(nest_.a_stage, {'a', m, tap, k / ports_.a});
    }
    touch(nest_.b_stage, {'b', tap, k, n / ports_.b});
    touch(c_stage_, {'c', m, n * (w_.result == Result::int32 ? 4 : 1) / ports_.c});
    if (tap != 0 || k != 0) return;
    if (w_.b_zero_point) touch(nest_.b_stage, {'z', n / ports_.b});
    if (w_.bias) touch(nest_.b_stage, {'+', n * 4 / ports_.b});
    if (w_.result == Result::requantised) touch(nest_.b_stage, {'*', n * 4 / ports_.b});
  }

  Workload w_;
  PortBytes ports_;
  Nest nest_;
  std::span<const Loop> loops_;
  std::map<Rank, int64_t> side_{{Rank::M, 1}, {Rank::K, 1}, {Rank::N, 1}};
  size_t c_stage_ = 0;
  std::set<Index> touched_;
  int64_t multiplies_ = 0;
};

Workload random_workload(std::mt19937& random) {
  const auto draw = [&](int low, int high) { return low + int(random() % (high - low + 1)); };
  const auto axis = [&] {
    return Axis{draw(1, 5), draw(1, 3), draw(1, 3), draw(1, 2), draw(0, 2), draw(0, 2)};
  };
  for (;;) {
    const Workload w{.images = draw(1, 2),
                     .rows = axis(),
                     .columns = axis(),
                     .groups = draw(1, 2),
                     .k = draw(1, 11),
                     .n = draw(1, 11),
                     .weights_per_image = draw(0, 1) == 1,
                     .a_zero_point = draw(0, 1) == 1,
                     .b_zero_point = draw(0, 1) == 1,
                     .bias = draw(0, 1) == 1,
                     .result = static_cast<Result>(draw(0, 2))};
    const auto fits = [](const Axis& a) {
      return a.input + a.pad_before + a.pad_after >= a.reach();
    };
    if (fits(w.rows) && fits(w.columns) && w.multiplies() < 600) return w;
  }
}

std::set<std::string> names_of(const Mapspace& space) {
  std::set<std::string> names;
  for (uint64_t i = 0; i < space.size(); ++i) names.insert(space.name(space.at(i)));
  return names;
}

TEST(TiledMapspace, NestsCoverTheWorkloadAndMoveTheWordsOfAWalk) {
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    const Workload workload = random_workload(random);
    const Tile tile{int(1 + random() % 4), int(1 + random() % 4)};
    const PortBytes ports{4 << random() % 2, 4 << random() % 2, 4 << random() % 2};
    const auto space = make_tiled_mapspace(workload, tile, ports);
    for (int sample = 0; sample < 5; ++sample) {
      const Nest nest = space->at(random() % space->size());
      const Walk walk(workload, ports, nest);
      SCOPED_TRACE(fmt::format("round {}: {}", round, space->name(nest)));
      ASSERT_EQ(walk.multiplies(), workload.multiplies());
      ASSERT_EQ(space->port_words(nest), walk.words());
    }
  }
}

/// Counts the nests of ranks that have `splits` splits each by trying every string of loops.
uint64_t count_nests(const std::string& order, const std::map<char, int>& splits) {
  uint64_t count = 0;
  uint64_t tilings = 1;
  for (const auto& [rank, choices] : splits) {
    const auto loops = std::ranges::count(order, rank);
    tilings *= loops == 2 ? choices : loops;
    if (loops < 2 && !order.ends_with(rank)) count += count_nests(order + rank, splits);
  }
  const auto levels = [&](char idle) { return 1 + order.size() - std::ranges::count(order, idle); };
  return count + tilings * levels('M') * levels('K');
}

TEST(TiledMapspace, HasEveryNestOfTheDefinitionOnce) {
  const auto space = make_tiled_mapspace(Workload::gemm(13, 16, 18), {4, 4}, {});
  EXPECT_EQ(space->size(), count_nests("", {{'M', 3}, {'K', 1}, {'N', 2}}) +
                               count_nests("", {{'M', 1}, {'K', 3}, {'N', 2}}) +
                               count_nests("", {{'M', 1}, {'K', 1}, {'N', 4}}));
  const auto names = names_of(*space);
  EXPECT_EQ(names.size(), space->size());
  for (const char* name : {"B:m7>A:N5>K4>M2>[K4,N4]", "m4>N5>K4>M4>AB:[K4,N4]",
                           "n2>m2>K4>A:N3>B:M7>[K4,N4]", "AB:N5>M4>K16>[M4,N4]"}) {
    EXPECT_TRUE(names.contains(name)) << name;
  }
}

TEST(TiledMapspace, ImagesWithOwnWeightsAndGroupsAreOutermost) {
  const Workload workload{.images = 2, .groups = 3, .weights_per_image = true};
  EXPECT_EQ(names_of(*make_tiled_mapspace(workload, {4, 2}, {})),
            (std::set<std::string>{"i2>g3>AB:[K4,N2]", "i2>g3>AB:[M4,N2]", "i2>g3>AB:[K4,M2]"}));
}

TEST(TiledMapspace, RealLayersHaveTenThousandToAMillionNests) {
  const Axis axis{.input = 28, .taps = 3, .pad_before = 1, .pad_after = 1};
  for (const Workload& workload : {Workload{.rows = axis, .columns = axis, .k = 128, .n = 128},
                                   Workload::gemm(64, 64, 64), Workload::gemm(256, 256, 256)}) {
    const uint64_t size = make_tiled_mapspace(workload, {4, 4}, {})->size();
    EXPECT_GE(size, 10'000);
    EXPECT_LE(size, 1'000'000);
  }
}

}  // namespace
}  // namespace tandem

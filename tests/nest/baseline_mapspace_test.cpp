#include "nest/baseline_mapspace.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/error.h"
#include "nest/shape.h"

namespace tandem {
namespace {

/// Grows nest strings loop by loop, trying every rank and factor.
void grow(std::array<int, 3> left, std::array<int, 3> loops, const std::string& text, int rows,
          std::multiset<std::string>& nests) {
  if (left == std::array{1, 1, 1})
    nests.insert(fmt::format("{} rows={}", text.empty() ? "-" : text, rows));
  for (size_t rank = 0; rank < 3; ++rank) {
    for (int factor = 2; factor <= left[rank] && loops[rank] < 2; ++factor) {
      if (left[rank] % factor != 0) continue;
      auto rest = left;
      auto used = loops;
      rest[rank] /= factor;
      ++used[rank];
      grow(rest, used, fmt::format("{}{}{}{}", text, text.empty() ? "" : ">", "MKN"[rank], factor),
           rows, nests);
    }
  }
}

std::multiset<std::string> names(const Mapspace& mapspace) {
  std::multiset<std::string> found;
  for (uint64_t index = 0; index < mapspace.size(); ++index)
    found.insert(mapspace.name(mapspace.at(index)));
  return found;
}

TEST(BaselineMapspace, HoldsExactlyTheNestsOfItsDefinition) {
  for (const auto& [m, k, n, tile] : {std::tuple{4, 4, 4, Tile{4, 4}},
                                      {16, 16, 16, {4, 4}},
                                      {12, 8, 12, {2, 2}},
                                      {7, 6, 8, {1, 4}}}) {
    std::multiset<std::string> expected;
    for (int rows = 1; rows <= m; ++rows) {
      if (m % rows == 0) grow({m / rows, k / tile.k, n / tile.n}, {}, "", rows, expected);
    }
    EXPECT_EQ(names(*make_baseline_mapspace(Workload::gemm(m, k, n), tile)), expected);
  }
}

TEST(BaselineMapspace, TheCanonicalNestKeepsFactorsOfOne) {
  const auto mapspace = make_baseline_mapspace(Workload::gemm(16, 16, 4), {4, 4});
  EXPECT_EQ(mapspace->name(mapspace->canonical().value()), "N1>K4 rows=16");
}

TEST(BaselineMapspace, RefusesWhatItCannotCover) {
  EXPECT_THAT([] { (void)make_baseline_mapspace(Workload::gemm(4, 6, 4), {4, 4}); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("K must be a multiple of 4")));
  EXPECT_THROW((void)make_baseline_mapspace(parse_shape("4x4x4 bias"), {4, 4}), InputError);
}

}  // namespace
}  // namespace tandem

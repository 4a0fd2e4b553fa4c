#include "core/json.h"

#include <gmock/gmock.h>

namespace tandem {
namespace {

TEST(Json, CountsKeepEveryDigit) {
  const Json counts{{"small", exact_count(7)}, {"wide", {exact_count(Uint128{1} << 100)}}};
  EXPECT_EQ(to_text(counts), R"({"small":7,"wide":[1267650600228229401496703205376]})");
  EXPECT_EQ(with_commas(1'234'567), "1,234,567");
}

TEST(Json, TextEqualsTheLibrarysOwn) {
  const Json value = Json::parse(R"({"a\n": [1, -2.5, null, {}, [], {"b": "\u00e9"}], "c": true})");
  EXPECT_EQ(to_text(value), value.dump());
  EXPECT_EQ(to_text(value, true), value.dump(2));
}

}  // namespace
}  // namespace tandem

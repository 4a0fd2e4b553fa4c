#include <gmock/gmock.h>

#include "runtime/reference_protocol.h"

namespace tandem {
namespace {

TEST(Wire, EveryTruncationOfAMessageIsRefused) {
  const std::vector<StressCase> cases{
      {.name = "one", .workload = Workload::gemm(1, 2, 3), .c = {4, 5}},
      {.text = "two", .must_refuse = true}};
  const std::string bytes(wire::Writer()(cases).message().substr(sizeof(uint64_t)));
  const auto read = wire::Reader(bytes).next<std::vector<StressCase>>();
  ASSERT_EQ(read.size(), 2U);
  EXPECT_EQ(read[0].workload, cases[0].workload);
  EXPECT_EQ(read[0].c, cases[0].c);
  EXPECT_EQ(read[1].text, "two");
  for (size_t length = 0; length < bytes.size(); ++length) {
    EXPECT_THROW((void)wire::Reader(bytes.substr(0, length)).next<std::vector<StressCase>>(),
                 wire::Malformed);
  }
}

TEST(Wire, AHugeCountReservesNothing) {
  EXPECT_THROW((void)wire::Reader("\xff\xff\xff\xff").next<std::vector<uint64_t>>(),
               wire::Malformed);
}

}  // namespace
}  // namespace tandem

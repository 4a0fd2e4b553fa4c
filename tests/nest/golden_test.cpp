#include <gmock/gmock.h>

#include "nest/layout.h"
#include "nest/shape.h"

namespace tandem {
namespace {

using Bytes = std::vector<uint8_t>;
using testing::ElementsAre;

TEST(Golden, SaturatesAndRectifies) {
  const Operands operands{.a = {100, 0x9c, 1}, .b = {2}};
  EXPECT_THAT(golden_result(parse_shape("3x1x1"), operands), ElementsAre(127, 0x80, 2));
  EXPECT_THAT(golden_result(parse_shape("3x1x1 relu"), operands), ElementsAre(127, 0, 2));
}

TEST(Golden, TiesGoToEvenBeforeTheZeroPointIsAdded) {
  const Operands operands{.a = {1, 3, 5}, .b = {1}, .c_zero = 7, .scales = {0.5F}};
  EXPECT_THAT(golden_result(parse_shape("3x1x1 out=uint8"), operands), ElementsAre(7, 9, 9));
}

TEST(Golden, PaddingAddsNothingWhateverTheZeroPoint) {
  const Operands operands{
      .a = {11, 12}, .b = {3, 4, 5}, .a_zero = 10, .b_zeros = {2}, .biases = {100}};
  const Workload conv = parse_shape("conv 1x2x1 filters=1 kernel=1x3 pad=0x1 a_zero b_zero bias");
  EXPECT_THAT(golden_result(conv, operands), ElementsAre(100 + 1 * 2 + 2 * 3, 100 + 1 * 1 + 2 * 2));
}

TEST(Golden, BoundaryOperandsStraddleBothRails) {
  const Workload gemm = parse_shape("5x4x4 out=int32");
  const Bytes result = golden_result(gemm, make_operands(gemm, Fill::boundary, 1));
  std::vector<int32_t> sums(20);
  std::memcpy(sums.data(), result.data(), result.size());
  EXPECT_THAT(sums, testing::IsSupersetOf({126, 127, 128, 129, -127, -128, -129, -130}));
}

TEST(Layout, RowsArePaddedToAPortWordAndTheResultComesBack) {
  const Workload gemm = parse_shape("2x5x3 bias");
  const Layout layout = make_layout(gemm, {});
  EXPECT_EQ(
      std::tuple(layout.a_pitch, layout.b_pitch, layout.c_bytes, layout.biases, layout.b_bytes),
      std::tuple(8, 4, 8, 20, 36));
  const Operands operands = make_operands(gemm, Fill::mid, 3);
  const Memories memories = lay_out(gemm, layout, operands, 3);
  EXPECT_EQ(memories.a[8 + 4], operands.a[5 + 4]);
  const Bytes result = golden_result(gemm, operands);
  const Bytes expected = with_result(memories.c, gemm, layout, result);
  EXPECT_EQ(result_in(expected, gemm, layout), result);
  Bytes stray = expected;
  stray[7] ^= 1;
  EXPECT_THAT(first_mismatch(stray, expected, gemm, layout),
              testing::HasSubstr("C[1][3] is outside the result"));
}

}  // namespace
}  // namespace tandem

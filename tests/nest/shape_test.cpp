#include "nest/shape.h"

#include <gmock/gmock.h>

#include "core/error.h"
#include "mutants.h"

namespace tandem {
namespace {

TEST(Shape, TextReadsBack) {
  for (const char* text :
       {"7x13x5", "1x784x10 batch=3 a=uint8 a_zero bias out=uint8", "4x4x4 relu out=int32",
        "conv 9x7x6 filters=4 kernel=3x2 stride=2x1 dilation=1x2 pad=1x0x2x3 groups=2 images=2",
        "conv 1x5x3 filters=2 kernel=1x1 images=2"}) {
    EXPECT_EQ(shape_text(parse_shape(text)), text);
  }
}

TEST(Shape, RowsAndColumnsAreNotSwapped) {
  const Workload conv =
      parse_shape("conv 9x7x6 filters=4 kernel=3x2 stride=2x1 pad=1x0x2x3 groups=2");
  EXPECT_EQ(conv.rows, (Axis{.input = 9, .taps = 3, .stride = 2, .pad_before = 1, .pad_after = 2}));
  EXPECT_EQ(conv.columns, (Axis{.input = 7, .taps = 2, .pad_after = 3}));
  EXPECT_EQ(conv.multiplies(), 5 * 9 * 2 * 6 * 3 * 2);
}

TEST(Shape, IsReadAsPeopleTypeIt) {
  for (const char* text : {" 4X8x12 ", "4×8×12", "4 x 8 x 12", "4x8x12\tbatch = 1"})
    EXPECT_EQ(parse_shape(text), Workload::gemm(4, 8, 12));
}

TEST(Shape, ABatchOfImagesSharesItsFilters) {
  EXPECT_EQ(parse_shape("conv 5x5x2 filters=3 batch=4"),
            parse_shape("conv 5x5x2 filters=3 images=4"));
}

TEST(Shape, CorruptedTextIsRefusedOrReadsBack) {
  for (const char* sample :
       {"17x130x25 batch=13 bias", "conv 19x17x16 filters=40 kernel=3x2 pad=1 groups=2"}) {
    test::read_mutants(sample, 1000, [](const std::string& text) {
      const Workload workload = parse_shape(text);
      EXPECT_EQ(parse_shape(shape_text(workload)), workload) << text;
    });
  }
}

TEST(Shape, MistakesNameTheCause) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"4x4", "is not MxKxN"},
           {"", "is not MxKxN"},
           {"4x0x4", "K is 0; allowed: 1 to"},
           {"4x4x4 bais", "did you mean 'bias'?"},
           {"conv 4x4x4", "needs filters"},
           {"conv 2x2x4 filters=4 kernel=3", "the kernel spans 3 pixels"},
           {"conv 4x4x4 filters=3 groups=2", "groups must divide"},
           {"9000000x9000000x4", "1 GiB"}}) {
    EXPECT_THAT([&] { (void)parse_shape(text); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace tandem

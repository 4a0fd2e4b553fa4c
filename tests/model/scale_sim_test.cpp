#include "core/text.h"
#include "model/layer_tables.h"
#include "model/support.h"
#include "mutants.h"

namespace tandem::model {
namespace {

const std::string kHeader =
    "Layer name, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Num Filter, "
    "Strides,\n";
const std::string kRows = "Conv1, 9, 8, 3, 2, 5, 4, 2,\nConv2_DP, 4, 5, 3, 3, 6, 1, 1,\n";
const std::string kTable = kHeader + kRows;
const Shapes kShapes{"conv 9x8x5 filters=4 kernel=3x2 stride=2",
                     "conv 4x5x6 filters=6 kernel=3x3 groups=6"};

Shapes read(const std::string& text) { return shapes_of(parse_scale_sim(text, "net.csv")); }

TEST(ScaleSim, ReadsConvolutionsAndTheirNames) {
  EXPECT_EQ(read(kTable), kShapes);
  EXPECT_EQ(parse_scale_sim(kTable, "")[1].name, "Conv2_DP");
}

TEST(ScaleSim, GemmColumnsAreMNK) {
  EXPECT_EQ(read("Layer, M, N, K,\na, 2, 3, 5,\nb, 2, 3, 5, 2:4,\nc, 2, 3, 5, 7,\n"),
            (Shapes{"2x5x3", "2x5x3", "2x5x3 batch=7"}));
}

TEST(ScaleSim, AHeaderInAnotherOrderIsBelieved) {
  EXPECT_EQ(read("K,M,N,name\n5,2,3,a\n"), Shapes{"2x5x3"});
}

TEST(ScaleSim, ASecondStrideIsTheWidths) {
  EXPECT_EQ(read(kHeader + "a, 9, 8, 3, 2, 5, 4, 2, 3,\n"),
            Shapes{"conv 9x8x5 filters=4 kernel=3x2 stride=2x3"});
}

TEST(ScaleSim, TheOutputSizeRoundsUp) {
  for (int input = 3; input < 12; ++input) {
    for (int stride = 1; stride < 5; ++stride) {
      const auto layers =
          parse_scale_sim(kHeader + fmt::format("a,{},3,3,3,1,1,{},", input, stride), "");
      EXPECT_EQ(layers.at(0).workload.rows.output(), (input - 3 + stride - 1) / stride + 1);
    }
  }
}

TEST(ScaleSim, ReadsTheSameHoweverItWasSaved) {
  for (const std::string& text :
       {replace_all(kTable, ",\n", "\n"), replace_all(kTable, "\n", "\r\n"),
        replace_all(kTable, "\n", "\n\n,,,\n"), replace_all(kTable, ",", ";"),
        replace_all(kTable, ",", "\t"), replace_all(kTable, ", ", ",\t"),
        replace_all(kTable, " 4,", " 4.0,"), replace_all(kTable, "Conv1", "\"Conv, 1\""),
        replace_all(kTable, "Conv1", "\"Conv\n1\""), replace_all(kTable, "Conv1", "12\" conv"),
        replace_all(kTable, "2,\nConv2", "2,#dw\n# a note\nStage 2\nConv2"), "\ufeff" + kTable,
        "ResNet-18, 2015\n\n" + kTable, lower_case(kHeader) + kRows, kRows,
        kTable + "Total, 13, 13, 6, 5, 11, 5, 3,\n", kTable + "TOTAL,,,,,11\n"}) {
    EXPECT_EQ(read(text), kShapes) << text;
  }
}

TEST(ScaleSim, MistakesNameTheLineAndTheCause) {
  for (const auto& [row, cause] : std::vector<std::pair<std::string, std::string>>{
           {"a, 9, 8, 3, 2, 5, 4", "the row has no stride"},
           {"a, 9, 8, 3, 2, five, 4, 1,", "channels is 'five'"},
           {"a, 9, 8, 3, 2, 1.024, 4, 1,", "channels is '1.024'"},
           {"a, 9, 8, 3, 2, 5, 4, 0,", "stride is 0"},
           {"a, 2, 8, 3, 2, 5, 4, 1,", "a filter of 3 is larger than its IFMAP of 2"},
           {"Total, 9, 8, 3, 2, 5, 4, 1,", "this total is not the sum"},
           {"a; 9; 8; 3; 2; 5; 4; 1;", "separate the cells with commas"},
           {"\"a, 9, 8, 3, 2, 5, 4, 1,", "a quote is not closed"}}) {
    EXPECT_THAT([&] { read(kTable + row); }, is_refused_for("net.csv:4: " + cause));
  }
}

TEST(ScaleSim, SurvivesCorruption) {
  test::read_mutants(kTable, 400, [](const std::string& text) {
    for (const Layer& layer : parse_scale_sim(text, "")) EXPECT_GT(layer.workload.m(), 0);
  });
}

}  // namespace
}  // namespace tandem::model

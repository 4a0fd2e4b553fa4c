#include "core/cache.h"
#include "core/text.h"
#include "model/support.h"
#include "model/workload_file.h"
#include "mutants.h"

namespace tandem::model {
namespace {

const std::string kShape = R"(
  shape:
    coefficients: [{name: Wstride, default: 1}, {name: Hstride, default: 1}, {name: Wdilation}]
    data_spaces:
    - {name: Weights, projection: [[[G]], [[C]], [[M]], [[R]], [[S]]]}
    - {name: Inputs,
       projection: [[[N]], [[G]], [[C]], [[R, Wdilation], [P, Wstride]], [[S], [Q, Hstride]]]}
    - {name: Outputs, projection: [[[N]], [[G]], [[M]], [[Q]], [[P]]], read_write: True}
)";
const std::string kProblem =
    "problem:" + kShape +
    "  instance: {G: 1, C: 3, M: 4, R: 3, S: 2, N: 2, P: 4, Q: 5, Wstride: 2, Wdilation: 3}\n";
const Shapes kProblemShapes{"conv 6x13x3 filters=4 kernel=2x3 stride=1x2 dilation=1x3 images=2"};

const std::string kBase =
    "base: &base" + kShape + "  instance: {G: 1, C: 1, M: 1, R: 1, S: 1, N: 1, P: 1, Q: 1}\n";
const std::string kTemplate =
    "{{include_text('../base.yaml')}}\nproblem:\n  <<<: *base\n"
    "  instance: {G: 2, C: 3, M: 5, P: 4, R: 2, WStride: 2}\n";

class Timeloop : public testing::Test {
 protected:
  Timeloop() { write_file(scratch_.path() / "base.yaml", kBase); }

  [[nodiscard]] fs::path folder() const { return scratch_.path() / "net"; }

  Shapes read(const std::string& text, const std::string& name = "layer.yaml") const {
    write_file(folder() / name, text);
    return shapes_of(read_workload_file(folder() / name));
  }

 private:
  ScratchFolder scratch_;
};

TEST_F(Timeloop, PAndRRunAcrossAndQAndSDown) { EXPECT_EQ(read(kProblem), kProblemShapes); }

TEST_F(Timeloop, SpellingsAndLettersDoNotMatter) {
  for (const std::string& text : {replace_all(kProblem, "_", "-"), replace_all(kProblem, "M", "K"),
                                  replace_all(kProblem, "\n", "\r\n"), "\ufeff---\n" + kProblem}) {
    EXPECT_EQ(read(text), kProblemShapes) << text;
  }
}

TEST_F(Timeloop, KnowsTwoShapesByName) {
  EXPECT_EQ(read("problem: {shape: gemm-ABZ, M: 2, N: 3, K: 5}"), Shapes{"2x5x3"});
  EXPECT_EQ(read("problem: {shape: cnn-layer, R: 3, S: 1, P: 4, Q: 2, C: 5, K: 6, N: 1}"),
            Shapes{"conv 2x6x5 filters=6 kernel=1x3"});
}

TEST_F(Timeloop, ExpandsIncludesAndDeepMerges) {
  EXPECT_EQ(read(kTemplate), Shapes{"conv 1x8x6 filters=10 kernel=1x2 stride=1x2 groups=2"});
}

TEST_F(Timeloop, AFolderIsANetworkWhoseEqualLayersAreCounted) {
  read(kProblem, "1.yaml");
  read(kTemplate, "2.yaml");
  read(kProblem, "3.yml");
  write_file(folder() / "notes.txt", "not a layer");
  const std::vector<Layer> layers = read_workload_file(folder());
  ASSERT_EQ(layers.size(), 2);
  EXPECT_EQ(layers[0].count, 2);
  EXPECT_EQ(layers[1].name, "2");
}

TEST_F(Timeloop, MistakesNameTheCause) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {replace_all(kProblem, "C: 3, ", ""), "layer.yaml: its instance gives no size for C"},
           {replace_all(kProblem, "C: 3", "C: 3.5"), "C is '3.5', not a whole number"},
           {replace_all(kProblem, "Wstride: 2", "Wstrid: 2"), "did you mean 'wstride'?"},
           {replace_all(kProblem, ", read_write: True", ""), "one with read_write"},
           {replace_all(kProblem, "C: 3", "C: {{channels}}"), "render it first"},
           {replace_all(kProblem, "\n  ", "\n\t"), "it has tabs"},
           {replace_all(kTemplate, "base.yaml", "gone.yaml"), "gone.yaml"},
           {"{{include_text('layer.yaml')}}", "includes more than 8 files"},
           {"problem: &a {<<: *a}", "merges too many"},
           {"architecture: {}", "'problem' is missing"}}) {
    EXPECT_THAT([&] { read(text); }, is_refused_for(cause));
  }
}

TEST_F(Timeloop, SurvivesCorruption) {
  for (const std::string& sample : {kProblem, kTemplate}) {
    test::read_mutants(sample, 300, [&](const std::string& text) { read(text); });
  }
}

}  // namespace
}  // namespace tandem::model

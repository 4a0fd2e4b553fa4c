#include "model/tensor_file.h"

#include "core/text.h"
#include "model/support.h"
#include "mutants.h"

namespace tandem::model {
namespace {

const Tensor kMatrix = Tensor::from_bytes(Type::int8, {2, 3}, "\1\2\3\4\5\6");

TEST(Npy, ReadsWhatItWrites) {
  for (const Sizes& shape : {Sizes{}, Sizes{0}, Sizes{5}, Sizes{2, 1, 3}}) {
    const Tensor written = Tensor::zeros(Type::int32, shape);
    for (int64_t i = 0; i < written.count(); ++i) written.set_integer(i, 1000 * i - 7);
    const Tensor read = parse_npy(npy_bytes(written));
    EXPECT_EQ(read.type, Type::int32);
    EXPECT_EQ(read.shape, shape);
    EXPECT_EQ(read.integers(), written.integers());
  }
}

TEST(Npy, MistakesNameTheCause) {
  const std::string file = npy_bytes(kMatrix);
  for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
           {"1,2,3\n4,5,6\n", "not a NumPy array"},
           {file.substr(0, 20), "cut short"},
           {file.substr(0, file.size() - 1), "needs 6 bytes, but there are 5"},
           {replace_all(file, "<i1", "<f2"), "'<f2' is not supported"}}) {
    EXPECT_THAT([&] { (void)parse_npy(bytes); }, is_refused_for(cause));
  }
}

TEST(Npy, SurvivesCorruption) {
  const std::string file = npy_bytes(kMatrix);
  for (const std::string& sample : {file, replace_all(file, "False", " True")}) {
    test::read_mutants(sample, 1500, [](const std::string& bytes) {
      const Tensor tensor = parse_npy(bytes);
      EXPECT_EQ(tensor.count() * size_of(tensor.type), std::ssize(*tensor.bytes));
    });
  }
}

}  // namespace
}  // namespace tandem::model

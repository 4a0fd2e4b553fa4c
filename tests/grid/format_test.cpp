#include "grid/format.h"

#include <gmock/gmock.h>

#include "core/cache.h"
#include "core/text.h"
#include "grid/arbitrary.h"
#include "grid/canonical_json.h"
#include "grid/computation.h"
#include "grid/refusal.h"

namespace tandem::grid {
namespace {

using testing::HasSubstr;

const std::string kValid = R"({"format":"sutro-serial-spatial-affine-v4/1",
"model_spec_commit":"01a0bd5e0d2564825b0f53dd766f763c82dbc7c0",
"arithmetic":"fp32-rne; cmp=lt; select=raw-word",
"placement":"nearest-tile-nearest-legal-cell; reserve-bottom-stage",
"metadata":{"note":[1.5,null]},"regions":[{"name":"a","words":4},{"name":"b","words":1}],"body":[
{"op":"set","dst":{"region":"b","offset":0,"coefficients":{}},"imm":7},
{"loop":"i","start":1,"count":4,"body":[
 {"op":"cmp","predicate":"eq","dst":{"region":"a","offset":-1,"coefficients":{"i":1}},
  "src":[{"region":"b","offset":0,"coefficients":{}},{"region":"b","offset":0,"coefficients":{"i":0}}]}]}]})";

Program read_text(std::string_view text) { return read_program(Document("p.json", text)); }

std::string refusal_with(std::string_view from, std::string_view to) {
  EXPECT_THAT(kValid, HasSubstr(std::string(from)));
  return refusal_of([&] { return read_text(replace_all(kValid, from, to)); });
}

TEST(Reader, NamesThePathAndTheCause) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"v4/1", "v5/1", "p.json: format: is \"sutro-serial-spatial-affine-v5/1\", but must be"},
      {"\"arithmetic\"", "\"other\"", "top level: missing key \"arithmetic\""},
      {"\"cmp\"", "\"fma\"", "body[1].body[0].op: unknown opcode \"fma\""},
      {"\"eq\"", "\"EQ\"", "body[1].body[0].predicate: unknown predicate"},
      {"\"cmp\"", "\"add\"", "body[1].body[0]: add takes no key \"predicate\""},
      {R"("cmp","predicate":"eq")", "\"copy\"",
       "body[1].body[0]: copy takes 1 sources, but src has 2"},
      {"\"imm\":7", "\"imm\":4294967296", "body[0].imm: is 4294967296"},
      {"\"imm\":7", "\"imm\":7.0", "body[0].imm: must be an integer that fits in 64 bits, not 7.0"},
      {"\"imm\":7", "\"imm\":true", "body[0].imm: must be an integer"},
      {"\"imm\":7", "\"imm\":\"7\"", "body[0].imm: must be an integer"},
      {"\"imm\":7", "\"imm\":7,\"src\":[]", "body[0]: set takes no key \"src\""},
      {"\"imm\":7", "\"imm\":7,\"imm\":8", "body[0]: key \"imm\" is given twice"},
      {",\"imm\":7", "", "body[0]: missing key \"imm\""},
      {"\"start\":1,", "\"start\":1,\"step\":1,", "body[1]: unknown key \"step\""},
      {"\"count\":4", "\"count\":-1", "body[1].count: is -1"},
      {"\"count\":4", "\"count\":5", "body[1].body[0].dst: index 4 is outside region \"a\""},
      {"\"offset\":-1", "\"offset\":-2", "body[1].body[0].dst: index -1 is outside"},
      {"\"offset\":-1", "\"offset\":18446744073709551615",
       "body[1].body[0].dst.offset: must be an integer"},
      {"{\"i\":1}", "{\"i\":4611686018427387904}", "is outside region"},
      {"{\"i\":0}", "{\"j\":0}", "body[1].body[0].src[1].coefficients: \"j\" is not the variable"},
      {"\"region\":\"a\"", "\"region\":\"c\"", "body[1].body[0].dst.region: unknown region \"c\""},
      {"\"words\":4", "\"words\":0", "regions[0].words: is 0"},
      {"\"words\":4", "\"words\":383999750", "regions[1].words"},
      {"\"words\":1}", R"("words":1},{"name":"a","words":1})",
       "regions[2].name: \"a\" is declared twice"},
      {"\"loop\":\"i\"", "\"loop\":\"\"", "body[1].loop: must not be empty"},
      {"{\"note\":[1.5,null]}", "[]", "metadata: must be an object"},
      {"null", "nul", "metadata.note[0]: not valid JSON"},
      {"]}]}]}", "]}", "body[1].body[0]: not valid JSON"},
      {"]}]}]}", "]}]}]} {}", "not valid JSON"},
  };
  for (const auto& [from, to, message] : cases)
    EXPECT_THAT(refusal_with(from, to), HasSubstr(message));
}

TEST(Reader, WaivesOnlyTheBoundsUnderAnEmptyLoop) {
  const std::string empty = replace_all(kValid, "\"count\":4", "\"count\":0");
  EXPECT_EQ(read_text(replace_all(empty, "-1", "-99")).instructions, 1);
  EXPECT_THAT(refusal_of([&] { return read_text(replace_all(empty, "{\"i\":0}", "{\"j\":0}")); }),
              HasSubstr("\"j\""));
}

TEST(Reader, IgnoresOrderSpacingEscapesAndAByteOrderMark) {
  const std::string expected = program_json(read_text(kValid));
  for (const std::string& text :
       {canonical_json(kValid), "\xEF\xBB\xBF" + kValid, replace_all(kValid, "\n", "\r\n\t "),
        replace_all(replace_all(kValid, "\"a\"", R"("\u0061")"), "\"op\"", R"("\u006fp")"),
        replace_all(kValid, "\"metadata\"", R"("ignored":{"body":1},"x":3,"metadata")")}) {
    EXPECT_EQ(program_json(read_text(text)), expected);
  }
}

std::string nested(std::size_t depth) {
  std::string text = kValid.substr(0, kValid.find("\"body\""));
  for (std::size_t level = 0; level < depth; ++level)
    text += fmt::format(R"("body":[{{"loop":"v{}","start":0,"count":2,)", level);
  text += "\"body\":[]";
  for (std::size_t level = 0; level < depth; ++level) text += "}]";
  return text + "}";
}

TEST(Reader, LimitsNesting) {
  EXPECT_EQ(read_text(nested(kMaxNesting)).nodes.size(), kMaxNesting);
  EXPECT_THAT(refusal_of([] { return read_text(nested(kMaxNesting + 1)); }),
              HasSubstr("loops nest more than 128 deep"));
  EXPECT_THAT(refusal_of([] { return read_text(nested(20'000)); }), HasSubstr("deep"));
  EXPECT_THAT(refusal_with("null", std::string(100'000, '[') + std::string(100'000, ']')),
              HasSubstr("deep"));
}

TEST(Document, UnpacksGzipWithinItsLimit) {
  const ScratchFolder folder;
  const std::string text(std::size_t{3} << 20, ' ');
  write_document(folder.path() / "a.gz", text);
  const std::string packed = read_file(folder.path() / "a.gz");
  EXPECT_TRUE(Document("a.gz", packed).bytes() == text);
  EXPECT_EQ(Document("a.gz", packed + packed).bytes().size(), 2 * text.size());
  EXPECT_THAT(refusal_of([&] { return Document("a.gz", packed, std::size_t{2} << 20); }),
              HasSubstr("limit of 2 MiB"));
  EXPECT_THAT(refusal_of([&] { return Document("a.gz", packed.substr(0, packed.size() / 2)); }),
              HasSubstr("truncated"));
}

TEST(CanonicalJson, SortsKeysAndSpellsValuesOneWay) {
  EXPECT_EQ(canonical_json(R"( {"é":1, "b":{"y":[],"x":{}}, "a":0, "a":-0} )"),
            R"({"a":0,"b":{"x":{},"y":[]},"\u00e9":1})");
  EXPECT_EQ(canonical_json(R"(["/\u0001\n\"\u007f😀"])"), R"(["/\u0001\n\"\u007f\ud83d\ude00"])");
  EXPECT_EQ(
      canonical_json(
          "[0.20, 3e0, 1E-8, 15e15, 0.0001, 0.00001, -0.0, 1e15, 123456789012345678901234567890]"),
      "[0.2,3.0,1e-08,1.5e+16,0.0001,1e-05,-0.0,1000000000000000.0,"
      "123456789012345678901234567890]");
}

TEST(Writer, RoundTripsRandomPrograms) {
  arbitrary::for_each_seed(50, [](std::mt19937& random) {
    const Program program = arbitrary::program(random);
    const Program again = read_text(program_json(program));
    EXPECT_EQ(program_json(again), program_json(program));
    EXPECT_EQ(cost_of(again), cost_of(program));
  });
}

std::string mutated(std::string text, std::mt19937& random) {
  static const std::vector<std::string> pieces = {"{",
                                                  "}",
                                                  "[",
                                                  "]",
                                                  "\"",
                                                  ",",
                                                  ":",
                                                  "-",
                                                  "0",
                                                  "9",
                                                  "e",
                                                  "\\",
                                                  "\xff",
                                                  "null",
                                                  "{}",
                                                  "[]",
                                                  "9223372036854775807",
                                                  "-9223372036854775808",
                                                  "4611686018427387903",
                                                  "\"body\":[],",
                                                  "\"src\":[],",
                                                  "\"op\":\"send\","};
  for (unsigned edits = 1 + (random() % 3); edits > 0 && !text.empty(); --edits) {
    const std::size_t at = random() % text.size();
    const std::size_t number = std::min(text.find_first_of("0123456789", at), text.size() - 1);
    switch (random() % 8) {
      case 0:
        text.erase(at, 1 + (random() % 40));
        break;
      case 1:
        text.insert(at, text.substr(random() % text.size(), random() % 80));
        break;
      case 2:
        text.insert(at, pieces[random() % pieces.size()]);
        break;
      case 3:
        text.resize(at);
        break;
      case 4:
        text[number] = static_cast<char>('0' + (random() % 10));
        break;
      default:
        text.replace(number, 1, pieces[random() % pieces.size()]);
        break;
    }
  }
  return text;
}

/// Whatever the bytes, the reader refuses them as bad input, or they are JSON and a program that
/// works.
TEST(Reader, SurvivesFuzzing) {
  int accepted = 0;
  arbitrary::for_each_seed(3000, [&](std::mt19937& random) {
    const std::string text = mutated(random() % 2 == 0 ? kValid : canonical_json(kValid), random);
    std::unique_ptr<Computation> computation;
    if (refusal_of([&] {
          return (computation = program_computation(Document("p.json", text))).get();
        }) != "accepted")
      return;
    ++accepted;
    EXPECT_TRUE(Json::accept(text)) << text;
    const Score score = computation->score();
    if (score.instructions < 1000) {
      EXPECT_EQ(
          computation->runner()(std::vector<Word>(computation->input_words()), false).output.size(),
          computation->output_words());
    }
  });
  EXPECT_GT(accepted, 10);
}

}  // namespace
}  // namespace tandem::grid

#include "search/diff.h"

#include <gmock/gmock.h>

#include "core/error.h"
#include "core/text.h"
#include "search/documentation.h"

namespace tandem::search {
namespace {

using testing::HasSubstr;

const FileTree kBefore{{"rtl/pe.sv", "one\ntwo\nthree\n"}, {"notes and more.md", "no newline"}};
const FileTree kAfter{{"rtl/pe.sv", "one\n2\nthree\n"}, {"rtl/new.sv", "new\n"}};

TEST(Diff, NamesPathsFromTheDesignFolderAndAppliesAsUsersSaveIt) {
  const std::string diff = make_diff(kBefore, kAfter);
  EXPECT_THAT(diff, HasSubstr("--- a/machine/rtl/pe.sv\n+++ b/machine/rtl/pe.sv\n"));
  for (const std::string& saved :
       {diff, "\xEF\xBB\xBF" + replace_all(diff, "\n", "\r\n"),
        "Subject: a faster array\n\n" + diff, diff.substr(0, diff.size() - 1)}) {
    EXPECT_EQ(apply_diff(kBefore, saved, "saved.diff").value(), kAfter);
  }
}

TEST(Diff, KeepsTheLineEndsOfAWindowsFile) {
  const FileTree before{{"a.sv", "one\r\ntwo\r\n"}};
  const FileTree after{{"a.sv", "one\r\n2\r\n"}};
  EXPECT_EQ(apply_diff(before, make_diff(before, after), "a.diff").value(), after);
}

TEST(Diff, RefusesWhatReachesOutsideTheMachine) {
  const auto moved = [](std::string_view verb, std::string_view from, std::string_view to) {
    return fmt::format("diff --git a/{1} b/{2}\nsimilarity index 100%\n{0} from {1}\n{0} to {2}\n",
                       verb, from, to);
  };
  const std::map<std::string, std::string> diffs{
      {"'design.toml'", "--- a/design.toml\n+++ b/design.toml\n@@ -1 +1 @@\n-a\n+b\n"},
      {"'machine/../x'", "--- /dev/null\n+++ b/machine/../x\n@@ -0,0 +1 @@\n+b\n"},
      {"'reference/pe.sv'", moved("rename", "machine/rtl/pe.sv", "reference/pe.sv")},
      {"'reference/isa.cpp'", moved("rename", "reference/isa.cpp", "machine/isa.cpp")},
      {"'README.md'", moved("copy", "README.md", "machine/README.md")},
      {"mode change",
       "diff --git a/machine/rtl/pe.sv b/machine/rtl/pe.sv\nold mode 100644\nnew mode 100755\n"},
      {"120000",
       "diff --git a/machine/link b/machine/link\nnew file mode 120000\n--- /dev/null\n"
       "+++ b/machine/link\n@@ -0,0 +1 @@\n+../design.toml\n"}};
  for (const auto& [named, diff] : diffs) {
    const auto applied = apply_diff(kBefore, diff, "cheat.diff");
    ASSERT_FALSE(applied) << diff;
    EXPECT_EQ(applied.error().gate, "policy");
    EXPECT_THAT(applied.error().reason, HasSubstr(named));
  }
}

TEST(Diff, OneThatDoesNotFitIsAnInputError) {
  for (const std::string& diff : {std::string("hello\n"), make_diff(kAfter, kBefore)}) {
    EXPECT_THAT([&] { return apply_diff(kBefore, diff, "stale.diff").has_value(); },
                testing::ThrowsMessage<InputError>(HasSubstr("stale.diff")));
  }
}

TEST(Documentation, ALossIsNotedButAMoveIsNot) {
  const std::string comment = "// The first tile overwrites the sum, so no cycle is spent on it.\n";
  const FileTree control{{"pe.sv", comment + "module pe;\n"}};
  Json report = Json::object();
  note_lost_documentation(report, {{"cell.sv", control.at("pe.sv")}}, control);
  EXPECT_FALSE(report.contains("notes"));
  note_lost_documentation(report, {{"pe.sv", "module pe;\n"}}, control);
  EXPECT_THAT(to_text(report["notes"]), HasSubstr("machine/pe.sv lost 13 of its 13 words"));
}

}  // namespace
}  // namespace tandem::search

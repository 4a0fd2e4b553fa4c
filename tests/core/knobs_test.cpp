#include "core/knobs.h"

#include <gmock/gmock.h>

#include "core/error.h"

namespace tandem {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

FileTree machine(const std::string& knobs) { return {{kKnobsFile, knobs}}; }

auto refuses(const std::string& part) { return ThrowsMessage<InputError>(HasSubstr(part)); }

TEST(Knobs, SettingOneChangesNoOtherByte) {
  const auto before = machine(
      "\xEF\xBB\xBF"
      "B = {about = \"µ\", default = 8, values = [8, 16]}\r\n"
      "[A]\r\ndefault = 3 # three\r\nmin = 1\r\nmax = 40");
  const auto after = machine(
      "\xEF\xBB\xBF"
      "B = {about = \"µ\", default = 16, values = [8, 16]}\r\n"
      "[A]\r\ndefault = 12 # three\r\nmin = 1\r\nmax = 40");
  EXPECT_EQ(with_settings(before, {"a = 12", "B=16"}), after);
  EXPECT_EQ(read_knobs(after).at(1).allowed.size(), 40U);
}

TEST(Knobs, MistakesNameTheLineAndWhatIsAllowed) {
  const auto good = machine("[DEPTH]\ndefault = 4\nvalues = [4, 6]\n");
  EXPECT_THAT([&] { (void)with_settings(good, {"DEPHT=4"}); }, refuses("did you mean 'DEPTH'?"));
  EXPECT_THAT([&] { (void)with_settings(good, {"DEPTH=5"}); },
              refuses("machine/knobs.toml:1: DEPTH: 5 is out of range; allowed: 4, 6"));
  EXPECT_THAT([] { (void)read_knobs(machine("[A]\ndefault = 1\nvaluse = [1]\n")); },
              refuses("knobs.toml:3: valuse: unknown key; did you mean 'values'?"));
}

}  // namespace
}  // namespace tandem

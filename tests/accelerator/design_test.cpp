#include "accelerator/design.h"

#include <gmock/gmock.h>

#include "accelerator/rejection.h"
#include "accelerator/source_policy.h"
#include "core/text.h"

namespace tandem {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kDesign = R"(top = "core"
clock_ns = 3.33
mapspace = "baseline"
[workloads]
report = ["4x4x4", "8x8x8"]
[ports]
prog = 64
a = 32
b = 32
c = 32
[contract]
SIDE = { min = 8, max = 16, pinned = true }
)";
constexpr const char* kKnobs = "[SIDE]\ndefault = 16\nvalues = [8, 16, 32]\n";

Design design_with(std::string_view from = "top", std::string_view to = "top",
                   const std::string& rtl = "") {
  return read_design({"d",
                      {{"design.toml", replace_all(kDesign, from, to)},
                       {"machine/knobs.toml", kKnobs},
                       {"machine/rtl/core.sv", rtl}}});
}

TEST(Design, MistakesNameTheFileLineAndWhatIsAllowed) {
  for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
           {"clock_ns", "clok_ns",
            "d/design.toml:2: clok_ns: unknown key; did you mean 'clock_ns'?"},
           {"a = 32", "a = 24", "d/design.toml:8: a: 24 is out of range; allowed: 32, 64"},
           {"8x8x8", "8x0x8", "d/design.toml:5: report: shape '8x0x8': K is 0"},
           {"\"baseline\"", "\"basline\"",
            "d/design.toml:3: mapspace: 'basline' is unknown; did you mean 'baseline'?"},
           {"= 3.33", "= 3,33", "d/design.toml:2: "},
           {"prog = 64", "", "d/design.toml:6: ports: the key 'prog' is missing"}}) {
    EXPECT_THAT([&] { design_with(from, to); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

TEST(Policy, ContractKnobsMustBeKeptInRangeAndPinned) {
  const Design design = design_with();
  for (const auto& [knobs, message] : std::vector<std::array<std::string, 2>>{
           {"", "drops SIDE"},
           {replace_all(kKnobs, "= 16", "= 32"), "design.toml allows 8 to 16"},
           {replace_all(kKnobs, "= 16", "= 8"), "it is pinned"}}) {
    EXPECT_THAT([&] { (void)admit(design, {{"knobs.toml", knobs}}, "m"); },
                ThrowsMessage<Rejected>(HasSubstr(message)));
  }
}

TEST(Policy, AFileNameCannotCarryAToolCommand) {
  EXPECT_THROW((void)admit(design_with(), {{"knobs.toml", kKnobs}, {"rtl/a; shell b.sv", ""}}, "m"),
               Rejected);
}

TEST(Policy, OwnPrintsAreListedAndNewOnesRejected) {
  const std::string own = "// $display in a comment\n  $display(\"bind\");\n";
  const Design design = design_with("top", "top", own);
  const auto check = [&](const std::string& rtl) {
    return check_sources(design,
                         admit(design, {{"knobs.toml", kKnobs}, {"rtl/core.sv", rtl}}, "m"));
  };
  EXPECT_THAT(check("\n" + own), testing::ElementsAre("$display at m/rtl/core.sv:3"));
  EXPECT_THAT([&] { check(own + own); }, ThrowsMessage<Rejected>(HasSubstr("core.sv:4: $display")));
  EXPECT_THAT([&] { check("/* x */ bind a b c();"); },
              ThrowsMessage<Rejected>(HasSubstr("core.sv:1: bind")));
}

}  // namespace
}  // namespace tandem

#include "accelerator/resources.h"

#include <gmock/gmock.h>

#include "core/error.h"

namespace tandem {
namespace {

Netlist::Cell cell(const std::string& name, const std::string& type, int input, int output) {
  return {
      .name = name, .type = type, .pins = {{"I", {{input}, "input"}}, {"O", {{output}, "output"}}}};
}

TEST(Resources, HiddenLutsAreChargedAndLogicGoesWithTheRegisterItFeeds) {
  const Netlist netlist{
      .cells = {cell("$1", "INV", 2, 3), cell("$2", "FDRE", 3, 4),
                cell("u_b.u_ram.words.0.1", "RAM64M", 4, 5), cell("u_b.big.0.0", "RAMB36E1", 5, 6),
                cell("$3", "LUT2", 6, 7), cell("$4", "CARRY4", 7, 8)},
      .nets = {{"u_b.u_ram.data_i", {4}}, {"u_a.count_q", {4}}}};
  const ResourceCount count = count_resources(netlist);
  EXPECT_EQ(to_text(to_json(count.total)), R"({"lut":6,"ff":1,"bram18":2,"dsp":0})");
  EXPECT_EQ(to_text(to_json(count.modules.at("u_a"))), R"({"lut":1,"ff":1,"bram18":0,"dsp":0})");
  EXPECT_EQ(to_text(to_json(count.modules.at("u_b"))), R"({"lut":4,"ff":0,"bram18":2,"dsp":0})");
  EXPECT_EQ(count.modules.at("(top)").lut, 1U);
}

TEST(Resources, ACellWithNoChargeIsNeverFree) {
  EXPECT_THROW((void)count_resources({.cells = {cell("$1", "URAM288", 2, 3)}}), ToolError);
}

}  // namespace
}  // namespace tandem

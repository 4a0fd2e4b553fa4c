#pragma once

#include <fmt/format.h>

#include <atomic>
#include <cmath>

#include "core/target.h"

namespace tandem::test {

using KnobValues = std::map<std::string, int64_t>;

/// A design of twelve knobs whose costs are a formula: five switches, six sizes and a trap.
inline TargetSpec fake_spec() {
  std::string knobs;
  for (const char* name : {"OVERLAP", "DRAIN", "BURST", "BYPASS", "CHECKSUM"}) {
    knobs += fmt::format("[{}]\ndefault = 0\nvalues = [0, 1]\n", name);
  }
  knobs += R"(
[QUEUE]
default = 4
values = [2, 4, 8]
[TERMS]
default = 3
values = [3, 4]
relieves = ["terms"]
[SLOTS]
default = 24
values = [12, 16, 24, 32]
relieves = ["slots"]
[ROWS]
default = 512
values = [64, 128, 512]
[DEPTH]
default = 4
values = [4, 6]
relieves = ["depth"]
[DISTANCE]
default = 4
values = [2, 3, 4]
[FUSE]
default = 1
values = [1, 2, 4]
)";
  return {.name = "fake",
          .files = {{"design.toml", "frozen\n"},
                    {"machine/knobs.toml", knobs},
                    {"machine/rtl/core.sv", "module core;\nendmodule\n"}}};
}

inline Evaluation fake_evaluation(KnobValues knob) {
  const auto rejected = [](const std::string& gate, const std::string& cause) {
    return Evaluation{.rejection = Rejection{.gate = gate, .reason = cause},
                      .obstacles = {{cause, 3}},
                      .report = {{"status", "rejected"}, {"gate", gate}, {"reason", cause}}};
  };
  if (knob["SLOTS"] < 16) return rejected("mapspace", "slots");
  if (knob["FUSE"] == 4) return rejected("clock", "too slow");
  const int64_t fetch = 20 + knob["SLOTS"] / 4 + 2 * knob["DISTANCE"] + 15 * knob["CHECKSUM"];
  const bool streams = knob["OVERLAP"] == 1 && knob["TERMS"] == 4;
  const int64_t large = 600 + fetch - 30 * knob["OVERLAP"] - (streams ? 60 : 0) -
                        (knob["QUEUE"] > 2 ? 50 : 10) * knob["DRAIN"] - 40 * knob["BURST"] -
                        12 * knob["BYPASS"] - 10 * knob["FUSE"] - 2 * knob["QUEUE"];
  const int64_t lut = 3000 + 200 * knob["OVERLAP"] + 150 * knob["DRAIN"] + 90 * knob["BURST"] +
                      40 * knob["BYPASS"] + 30 * knob["QUEUE"] + 60 * knob["TERMS"] +
                      8 * knob["SLOTS"] + knob["ROWS"] + 25 * knob["DEPTH"] + 70 * knob["FUSE"];
  return {.primary = {{.name = "small", .value = uint64_t(30 + fetch)},
                      {.name = "large", .value = uint64_t(large)}},
          .secondary = {{.name = "lut", .value = uint64_t(lut)},
                        {.name = "dsp", .value = uint64_t(16 + 4 * knob["BURST"])}},
          .obstacles = {{"terms", knob["TERMS"] == 3 ? 17 : 0}},
          .report = {{"status", "measured"}, {"cycles", large}},
          .log = "the tools' output"};
}

class FakeTarget : public Target {
 public:
  /// Runs inside each evaluation: it may sleep or throw.
  std::function<void(const FileTree&)> during = [](const FileTree&) {};
  mutable std::atomic<int> evaluations = 0;

  [[nodiscard]] Evaluation evaluate(const FileTree& machine,
                                    const EvaluationOptions& /*options*/) const override {
    during(machine);
    ++evaluations;
    KnobValues values;
    for (const Knob& knob : read_knobs(machine)) values[knob.name] = knob.value;
    return fake_evaluation(values);
  }
  [[nodiscard]] std::vector<std::string> secondary_names() const override { return {"lut", "dsp"}; }
  [[nodiscard]] std::string primary_unit() const override { return "cycles"; }
  [[nodiscard]] FileTree documents() const override { return {{"gates.md", "Be exact.\n"}}; }
  [[nodiscard]] std::vector<std::string> angles() const override { return {"Loads.", "Stores."}; }
  [[nodiscard]] FileTree export_files(const FileTree& machine) const override {
    return subtree(machine, "rtl");
  }
};

}  // namespace tandem::test

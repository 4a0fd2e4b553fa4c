// What a design's frozen reference/ implements: the stress suite, which says what the instructions
// mean. Every .cpp file there is compiled as C++23 into one program that holds no candidate code.
#pragma once

#include <optional>

#include "tandem/knobs.h"
#include "tandem/workload.h"

namespace tandem {

/// Kinds of operand values.
enum class Fill : uint8_t {
  full,      ///< uniform over all bytes, with the extremes planted
  mid,       ///< -16..16
  small,     ///< -4..4
  corner,    ///< -128, -127, -1, 0, 1, 126, 127
  boundary,  ///< made so that sums land beside the relu and saturation thresholds
};

/// One entry of the stress suite. Runs go in order on one instance of the machine. It is one of:
///  - a workload run: Tandem makes operands of kind `fill` and the expected result. The program is
///    `text`, assembled; with no text it is the encoder's own program for that workload.
///  - a program run: `text` is assembled and run on `a`, `b` and `c`, and must leave `expected_c`.
///  - a control: the encoder's validator must refuse `text`.
struct StressCase {
  std::string name;
  std::string text;  ///< a symbolic program; Tandem passes it to Encoder::assemble unread

  std::optional<Workload> workload;
  Fill fill = Fill::full;

  std::vector<uint8_t> a, b, c, expected_c;

  bool must_refuse = false;
};

/// Defined by the reference. `contract` holds only the contract knobs of design.toml.
std::vector<StressCase> stress_cases(const KnobValues& contract, uint64_t seed);

}  // namespace tandem

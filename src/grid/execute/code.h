// What the engine interprets: a flattened program with its addresses reduced to additions.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "grid/execute/choose.h"

namespace tandem::grid {

/// The word at `offset + cursors[cursor]`. Operands that move alike share a cursor, which their
/// loop advances.
struct Address {
  std::uint32_t offset = 0;
  std::uint32_t cursor = 0;
};

/// Cursor 0 stays at 0 outside lanes. The steps of a lane loop have cursors of their own, and there
/// it is the start of the thread's windows.
inline constexpr std::uint32_t kRootCursor = 0;

/// `cursor` starts as `parent` and grows by `stride` with each trip, or with each lane.
struct Advance {
  std::uint32_t cursor = 0;
  std::uint32_t parent = 0;
  std::int64_t stride = 0;
};

struct Step {
  /// All but a plain instruction have `loop` as their op.
  enum class Form : std::uint8_t {
    instruction,
    add_product,  // `product = a * b; sum = sum + product`, each rounded, for one dispatch
    dot,          // a whole loop of that, with the sum in a register
    loop,
    lanes,
  };

  Form form = Form::instruction;
  Op op = Op::loop;
  Predicate predicate = Predicate::lt;
  std::uint8_t uniform = 0;  // in lanes: bit k is set if source k is one word for all
  std::uint32_t detail =
      0;  // the literal of a `set`; otherwise an index into the table for the form
  std::array<Address, 3> in;  // or two factors, then their product
  Address out;                // or the sum
};

struct LoopCode {
  std::uint64_t count = 0;
  std::uint32_t steps = 0;  // the body follows the loop's own step
  std::vector<Advance> advances;
};

struct DotCode {
  std::uint64_t count = 0;
  std::array<std::int64_t, 2> strides{};
};

struct WindowCode {
  Window window;
  Address memory;           // row 0 of the strip's first lane
  std::int64_t buffer = 0;  // row 0 among the thread's windows
};

struct LanesCode {
  LoopCode loop;  // its advances lead from outer cursors to the body's own
  std::int64_t width = 0;
  bool threaded = false;
  std::vector<WindowCode> windows;
};

struct Code {
  std::vector<Step> steps;
  std::vector<LoopCode> loops;
  std::vector<DotCode> dots;
  std::vector<LanesCode> lanes;
  std::uint32_t cursors = 1;
  std::uint32_t lane_cursors = 1;  // the most that one lane loop has
  std::int64_t window_words = 0;   // the most that one thread needs
};

[[nodiscard]] Code compile(const Program& flat, const LaneChoices& choices);

}  // namespace tandem::grid

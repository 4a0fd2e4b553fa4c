// The vector half of the engine, built for each instruction set and chosen at run time.
#pragma once

#include <cstdint>

#include "grid/execute/code.h"

namespace tandem::grid {

/// Consecutive lanes of a lane loop, on one thread.
struct Strip {
  const Code* code = nullptr;
  Word* memory = nullptr;           // has kLaneBlock spare words after everything that is read
  std::int64_t* cursors = nullptr;  // the loop's own, set for the first lane
  std::int64_t lanes = 0;
  bool is_last = false;
};

/// Loads the windows, runs the steps that follow `head`, and stores the windows.
void run_strip(const Strip& strip, const Step* head);

/// Calls `body` for each trip of a loop, with its cursors set.
template <class Body>
[[gnu::always_inline]] inline void repeat(const LoopCode& loop, std::int64_t* cursors, Body body) {
  for (const Advance& advance : loop.advances) cursors[advance.cursor] = cursors[advance.parent];
  for (std::uint64_t left = loop.count; left > 0; --left) {
    body();
    for (const Advance& advance : loop.advances) cursors[advance.cursor] += advance.stride;
  }
}

}  // namespace tandem::grid

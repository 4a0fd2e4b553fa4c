#pragma once

#include <cstdint>

#include "grid/execute/code.h"
#include "grid/zeroed_array.h"

namespace tandem::grid {

/// One run of compiled code: its memory, and the scalar half of the interpreter.
class Engine {
 public:
  /// Addresses 0..words start as zeros.
  Engine(const Code& code, std::int64_t words);

  [[nodiscard]] std::span<Word> memory() const { return memory_.span(); }

  void run();

 private:
  void run_steps(const Step* step, const Step* end);
  void run_lanes(const Step* head);

  /// Runs the `part`th of `parts` equal shares of a lane loop's strips.
  void run_share(const Step* head, std::int64_t part, std::int64_t parts);

  const Code& code_;
  std::int64_t threads_;
  std::int64_t first_window_;  // each thread's windows follow the program's memory
  std::int64_t cursors_per_thread_;
  ZeroedArray<Word> memory_;
  ZeroedArray<std::int64_t> cursors_;
  ZeroedArray<std::int64_t> lane_cursors_;
  std::uint64_t bodies_run_ = 0;
};

}  // namespace tandem::grid

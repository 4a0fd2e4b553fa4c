// Runs programs bit for bit. Loops whose trips are independent, as told by their addresses alone,
// run as vectors and on several threads; no operation is ever fused or reordered.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "grid/execute/strategy.h"
#include "grid/program.h"

namespace tandem::grid {

/// Tapes are held in memory. The original tier's input is a twentieth of this.
inline constexpr std::uint64_t kMaxTapeWords = std::uint64_t{1} << 30;

struct RunResult {
  std::vector<Word> output;
  std::vector<Word>
      memory;  // if asked for: a zero, then addresses 1..words, with zeros for those never written
};

struct Code;

/// A program analysed once, to be run on any number of inputs, from any number of threads.
class Executable {
 public:
  /// Does not check initialisation: an unwritten word reads as 0.
  explicit Executable(const Program& program, Strategy strategy = Strategy::fastest);

  /// Throws InputError unless `input` is exactly as long as the program receives.
  [[nodiscard]] RunResult run(std::span<const Word> input, bool keep_memory = false) const;

 private:
  std::shared_ptr<const Code> code_;
  std::size_t words_;
  std::size_t input_words_;
  std::size_t output_words_;
};

}  // namespace tandem::grid

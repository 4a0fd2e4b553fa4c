// What the grid commands work on: a serialized program or a plan, valid, behind one interface.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "grid/document.h"
#include "grid/executable.h"
#include "grid/score.h"
#include "grid/trace.h"

namespace tandem::grid {

/// Runs one input tape, as Executable::run does. It may be called from several threads.
using Runner = std::function<RunResult(std::span<const Word> input, bool keep_memory)>;

class Computation {
 public:
  virtual ~Computation() = default;

  [[nodiscard]] virtual std::uint64_t input_words() const = 0;
  [[nodiscard]] virtual std::uint64_t output_words() const = 0;

  [[nodiscard]] virtual Score score() const = 0;

  /// The score file's fields that take time to work out: `program_sha256` and `placement_sha256`.
  [[nodiscard]] virtual Json hashes() const = 0;

  /// The result does not refer to this object.
  [[nodiscard]] virtual Runner runner() const = 0;

  /// Streams the schedule, leaving out its first `first` lines.
  virtual void trace(Uint128 first, const TraceSink& sink) const = 0;

  /// Why the benchmark's own scorer would refuse it, or nothing if it would not.
  [[nodiscard]] virtual std::optional<std::string> benchmark_objection() const = 0;
};

/// Both prove the program's initialisation, and throw InputError.
[[nodiscard]] std::unique_ptr<Computation> program_computation(Program program);
[[nodiscard]] std::unique_ptr<Computation> program_computation(Document document);

/// A program or a plan, as the document's `format` says. Throws InputError naming the document.
[[nodiscard]] std::unique_ptr<Computation> load_computation(Document document);

[[nodiscard]] inline std::unique_ptr<Computation> load_computation(const fs::path& path) {
  return load_computation(Document::read(path));
}

}  // namespace tandem::grid

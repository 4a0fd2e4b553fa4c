#pragma once

#include <mutex>

#include "grid/plan/computation.h"

namespace tandem::python {

/// A valid program or plan with its score. It is analysed for execution once, when it first runs.
class GridProgram {
 public:
  explicit GridProgram(grid::plan::Scored scored) : scored_(std::move(scored)) {}

  [[nodiscard]] const grid::plan::Scored& scored() const { return scored_; }
  [[nodiscard]] grid::RunResult run(std::span<const grid::Word> input) const;

 private:
  grid::plan::Scored scored_;
  mutable std::once_flag analysed_;
  mutable grid::Runner runner_;
};

}  // namespace tandem::python

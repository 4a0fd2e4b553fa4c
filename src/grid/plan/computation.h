// Plans as the grid commands see them.
#pragma once

#include <variant>

#include "grid/computation.h"
#include "grid/plan/score.h"

namespace tandem::grid::plan {

/// In the form that a program's score has. Its "regions" are the compute phases and the exchanges,
/// and its "loops" are the top-level phases.
[[nodiscard]] Score as_score(const Plan& plan, const PlanScore& score);

/// Both prove the plan legal, and throw InputError.
[[nodiscard]] std::unique_ptr<Computation> plan_computation(Plan plan);
[[nodiscard]] std::unique_ptr<Computation> plan_computation(const Document& document);

using Runnable = std::variant<Program, Plan>;

/// A valid program or plan.
struct Scored {
  Runnable runnable;
  Score score;
};

/// Throws InputError naming the document.
[[nodiscard]] Scored read_scored(const Document& document);

/// Gzipped if the name ends in `.gz`.
void write_runnable(const fs::path& path, const Runnable& runnable);

}  // namespace tandem::grid::plan

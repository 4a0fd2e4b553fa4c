// A leaderboard entry's evidence, as a folder that others can check.
#pragma once

#include <optional>
#include <string>

#include "learn/accuracy.h"

namespace tandem::learn {

struct SubmissionSettings {
  std::string name;     // of the entry, for its table row
  std::string program;  // a file; `{d}` in it gives each draw its own
  fs::path mnist_folder;
  std::string tier;
  DrawSettings draws;
};

struct Submission {
  Accuracy accuracy;
  grid::Cost cost;
  std::optional<std::string> benchmark_objection;  // why the benchmark's own scorer would refuse it
  std::string table;                               // Markdown: a header and the entry's row
  FileTree files;
};

/// Scores and runs the entry. Throws InputError, also if the draws' programs differ in cost.
[[nodiscard]] Submission prepare_submission(const SubmissionSettings& settings);

[[nodiscard]] Json to_json(const Submission& submission);

}  // namespace tandem::learn

#pragma once

#include "grid/computation.h"

namespace tandem::grid {

inline constexpr const char* kScoreFile = "grid-score.json";

/// A computation that was read and scored, and how long both took.
struct ScoredFile {
  std::unique_ptr<Computation> computation;
  Score score;
  double seconds = 0;
};

[[nodiscard]] ScoredFile score_file(const fs::path& path);

/// The score object with all that a record needs: the hashes, the time to score, versions and the
/// host.
[[nodiscard]] Json full_score_json(const ScoredFile& scored);

}  // namespace tandem::grid

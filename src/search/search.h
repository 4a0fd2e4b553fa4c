#pragma once

#include <optional>
#include <string>
#include <vector>

#include "search/run.h"

namespace tandem::search {

/// About five minutes of tinytpu on two cores.
inline constexpr uint64_t kDefaultKnobTries = 12;
inline constexpr uint64_t kMaxWorkers = 4096;

struct SearchOptions {
  fs::path out;                  ///< the run's folder; empty for default_run_folder
  std::optional<uint64_t> seed;  ///< of proposals and operands; 1, or the resumed run's
  /// How many candidates the run should have in all. Unlimited by default if `hours` is given.
  std::optional<uint64_t> iterations;
  std::optional<uint64_t> workers;  ///< by default one a core, up to four
  std::optional<double> hours;      ///< no new work starts after this long
  std::vector<std::string> limits;  ///< "dsp=16"; if none is given, the resumed run's
};

/// Why a search ended.
enum class Ending {
  done,
  control_rejected,
  out_of_time,
  out_of_settings,
};

[[nodiscard]] std::string_view to_string(Ending ending);

struct SearchResult {
  fs::path folder;
  Ending ending = Ending::done;
};

/// Starts or resumes a run: measures the control, then proposes and measures candidates. What it
/// finds is in the RunStore of the returned folder, and the best machine in its best.diff.
SearchResult run_search(const TargetSpec& spec, const SharedTarget& target,
                        const SearchOptions& options);

/// Whether a search is running in `folder` now.
[[nodiscard]] bool is_searching(const fs::path& folder);

}  // namespace tandem::search

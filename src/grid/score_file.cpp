#include "grid/score_file.h"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <chrono>

#include "core/installation.h"
#include "grid/parallel.h"

namespace tandem::grid {

ScoredFile score_file(const fs::path& path) {
  const auto start = std::chrono::steady_clock::now();
  ScoredFile scored{.computation = load_computation(path)};
  scored.score = scored.computation->score();
  scored.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return scored;
}

Json full_score_json(const ScoredFile& scored) {
  Json object = to_json(scored.score);
  object.update(scored.computation->hashes());
  object["time_to_score_seconds"] = scored.seconds;
  object["versions"] = {{"tandem", version()}, {"compiler", __VERSION__}};
  // Score files get published, so the host's name is left out.
  utsname host{};
  uname(&host);
  object["host"] = {{"system", fmt::format("{} {}", host.sysname, host.release)},
                    {"machine", host.machine},
                    {"cores", thread_count()}};
  return object;
}

}  // namespace tandem::grid

#include "search/export.h"

#include "core/sandbox.h"
#include "search/standings.h"

namespace tandem::search {

FileTree export_candidate(const RunStore& store, CandidateId id, const OpenTarget& open) {
  const Candidate candidate = store.candidate(id);
  const Standings standings = read_standings(store);
  const FileTree machine = store.machine(id);
  const TargetSpec spec = store.spec();
  FileTree files;
  if (candidate.score) {
    if (candidate.author != "knobs" && id != kControlId) require_sandbox("an agent's code");
    files = open(spec)->export_files(machine);
  }
  FileTree design = spec.files;
  std::erase_if(design, [](const auto& file) { return file.first.starts_with("machine/"); });
  design.merge(under(kMachineFolder, machine));
  files.merge(under("design", design));
  files.insert({{"candidate.diff", store.diff(id)},
                {"evaluation.json", to_text(standings.report(store, candidate), true) + '\n'},
                {"evaluation.log", store.log(id)},
                {"tools.json", to_text(standings.info.tools, true) + '\n'}});
  return files;
}

}  // namespace tandem::search

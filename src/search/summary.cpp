#include "search/summary.h"

namespace tandem::search {

Json run_json(const RunStore& store, const Standings& standings) {
  Json candidates = Json::array();
  for (const Candidate& candidate : standings.candidates) {
    if (!candidate.pending()) candidates.push_back(standings.report(store, candidate));
  }
  Json run{{"run", store.folder().string()},
           {"seed", standings.info.seed},
           {"limits", standings.info.limits},
           {"best", standings.best ? Json(*standings.best) : Json()},
           {"front", standings.front},
           {"control_on_front", standings.control_on_front},
           {"control", standings.report(store, standings.control)}};
  run["candidates"] = std::move(candidates);
  return run;
}

}  // namespace tandem::search

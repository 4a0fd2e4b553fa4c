#include "search/summary.h"

#include <ranges>

#include "search/agents/call_log.h"
#include "search/search.h"

namespace tandem::search {
namespace {

constexpr size_t kStatusLength = 100;

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json heading(const RunStore& store, const RunInfo& info) {
  return {{"run", store.folder().string()},
          {"design", info.design},
          {"seed", info.seed},
          {"spent_usd", spent_usd(store.database())},
          {"budget_usd", or_null(info.budget_usd)}};
}

}  // namespace

Json run_json(const RunStore& store, const Standings& standings) {
  Json run = heading(store, standings.info);
  run.update({{"limits", standings.info.limits},
              {"best", or_null(standings.best)},
              {"front", standings.front},
              {"control_on_front", standings.control_on_front},
              {"calls", calls_json(store)},
              {"control", standings.report(store, standings.control)}});
  Json& candidates = run["candidates"] = Json::array();
  for (const Candidate& candidate : standings.candidates) {
    if (!candidate.pending()) candidates.push_back(standings.report(store, candidate));
  }
  return run;
}

Json overview_json(const Standings& standings, size_t length) {
  Json front = Json::array();
  for (const CandidateId id : standings.front | std::views::take(length)) {
    front.push_back(standings.brief(standings.at(id)));
  }
  Json latest = Json::array();
  for (const Candidate& one :
       standings.candidates | std::views::reverse | std::views::take(length)) {
    latest.push_back(standings.brief(one));
  }
  return {{"counts", standings.tally()},
          {"limits", standings.info.limits},
          {"control", standings.brief(standings.control)},
          {"best", standings.best ? standings.brief(standings.at(*standings.best)) : Json()},
          {"front_size", standings.front.size()},
          {"front", std::move(front)},
          {"latest", std::move(latest)}};
}

Json status_json(const RunStore& store, const Standings& standings) {
  Json status = heading(store, standings.info);
  status["running"] = is_searching(store.folder());
  status.update(overview_json(standings, kStatusLength));
  status["calls"] = calls_json(store);
  return status;
}

Json calls_json(const RunStore& store) {
  const bool running = is_searching(store.folder());
  Json calls = Json::array();
  for (const Call& call : read_calls(store)) {
    calls.push_back(
        {{"worker", call.worker},
         {"iteration", call.iteration},
         {"agent", call.agent},
         {"model", call.model},
         {"outcome", call.outcome == "running" && !running ? kInterrupted : call.outcome},
         {"usd", call.usd},
         {"candidate", or_null(call.candidate)},
         {"started", call.started},
         {"note", call.note}});
  }
  return calls;
}

}  // namespace tandem::search

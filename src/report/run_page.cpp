#include "report/run_page.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "core/text.h"
#include "report/csv.h"
#include "report/html_page.h"
#include "search/summary.h"

namespace tandem {
namespace {

using namespace search;

// Every candidate is listed, but a page must open quickly however long its run.
constexpr size_t kMaxDetailed = 2000;
constexpr size_t kMaxDetailBytes = size_t{7} << 20;
constexpr size_t kMaxDiffBytes = size_t{200} << 10;

/// The control, the best, the front, then the latest first.
std::vector<CandidateId> by_interest(const Standings& standings) {
  std::vector<CandidateId> ids{kControlId, standings.best.value_or(kControlId)};
  ids.append_range(standings.front);
  ids.append_range(standings.candidates | std::views::reverse |
                   std::views::transform(&Candidate::id));
  return ids;
}

/// Each is packed on its own, so that the page reads it only when the candidate is shown.
std::map<CandidateId, std::string> details_of(const RunStore& store, const Standings& standings) {
  std::map<CandidateId, std::string> details;
  size_t bytes = 0;
  for (const CandidateId id : by_interest(standings)) {
    if (details.size() == kMaxDetailed || bytes > kMaxDetailBytes) break;
    const Candidate& candidate = standings.at(id);
    if (candidate.pending() || details.contains(id)) continue;
    Json report = standings.report(store, candidate);
    report["diff"] = excerpt(store.diff(id), kMaxDiffBytes);
    bytes += (details[id] = packed(to_text(report))).size();
  }
  return details;
}

std::vector<const Candidate*> everyone(const Standings& standings) {
  std::vector<const Candidate*> all{&standings.control};
  for (const Candidate& candidate : standings.candidates) all.push_back(&candidate);
  return all;
}

std::string results_csv(const Standings& standings) {
  std::set<CandidateId> front(std::from_range, standings.front);
  if (standings.control_on_front) front.insert(kControlId);
  std::vector<Json> header{"id", "outcome", "gate", "on_front", "over_limits"};
  header.emplace_back("total_" + standings.info.unit);
  header.append_range(standings.primary_names);
  header.append_range(standings.info.secondary_names);
  header.append_range(std::array{"author", "summary"});
  std::string csv = csv_line(header);
  for (const Candidate* candidate : everyone(standings)) {
    std::vector<Json> row{candidate->id, candidate->outcome, candidate->gate,
                          front.contains(candidate->id),
                          !standings.over_limits(*candidate).empty()};
    if (const auto& score = candidate->score) {
      row.push_back(exact_count(score->total));
      row.append_range(score->primary);
      row.append_range(score->secondary);
    }
    row.resize(header.size() - 2);
    row.append_range(std::array{candidate->author, candidate->summary});
    csv += csv_line(row);
  }
  return csv;
}

}  // namespace

fs::path write_run_report(const RunStore& store, const Standings& standings) {
  const std::string csv = results_csv(standings);
  write_file(store.folder() / "results.csv", csv);

  Json data = status_json(store, standings);
  data.update({{"unit", standings.info.unit},
               {"tools", standings.info.tools},
               {"front", standings.front},
               {"control_on_front", standings.control_on_front},
               {"csv", csv}});
  Json candidates = Json::array();
  for (const Candidate* candidate : everyone(standings)) {
    Json brief = standings.brief(*candidate);
    brief["finished"] = candidate->finished;
    candidates.push_back(std::move(brief));
  }
  data["candidates"] = std::move(candidates);

  fs::path page = store.folder() / "report.html";
  write_file(page,
             html_page({"grid.js", "candidate.js", "run.js"}, data, details_of(store, standings)));
  return page;
}

}  // namespace tandem

#include "search/standings.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace tandem::search {
namespace {

Json named(const std::vector<std::string>& names, const std::vector<uint64_t>& values) {
  Json costs = Json::object();
  for (size_t i = 0; i < names.size(); ++i) costs[names[i]] = values.at(i);
  return costs;
}

void find_front(Standings& standings) {
  std::vector<CandidateId> ids{kControlId};
  std::vector<const Score*> scores{&*standings.control.score};
  for (const Candidate& candidate : standings.candidates) {
    if (!candidate.score) continue;
    ids.push_back(candidate.id);
    scores.push_back(&*candidate.score);
  }
  for (const size_t index : pareto_front(scores)) standings.front.push_back(ids[index]);
  standings.control_on_front = std::erase(standings.front, kControlId) != 0;
}

}  // namespace

const Candidate& Standings::at(CandidateId id) const {
  if (id == kControlId) return control;
  return candidates.at(std::ranges::lower_bound(candidates, id, {}, &Candidate::id) -
                       candidates.begin());
}

std::vector<std::string> Standings::over_limits(const Candidate& candidate) const {
  std::vector<std::string> over;
  for (size_t i = 0; candidate.score && i < info.secondary_names.size(); ++i) {
    const auto limit = info.limits.find(info.secondary_names[i]);
    if (limit != info.limits.end() && candidate.score->secondary.at(i) > limit->second) {
      over.push_back(limit->first);
    }
  }
  return over;
}

std::optional<CandidateId> Standings::best_of(
    const std::function<bool(const Candidate&)>& eligible) const {
  const bool control_fits = over_limits(control).empty();
  const Candidate* leader = nullptr;
  for (const Candidate& candidate : candidates) {
    if (!candidate.score || (control_fits && candidate.score->total >= control.score->total) ||
        (leader != nullptr && !is_better(*candidate.score, *leader->score))) {
      continue;
    }
    if (eligible(candidate) && over_limits(candidate).empty()) leader = &candidate;
  }
  return leader != nullptr ? std::optional(leader->id) : std::nullopt;
}

std::map<std::string, size_t> Standings::tally() const {
  std::map<std::string, size_t> counts{
      {"win", 0}, {"trade", 0}, {"regression", 0}, {"rejected", 0}, {"pending", 0}};
  for (const Candidate& candidate : candidates) ++counts[candidate.outcome];
  return counts;
}

Json Standings::brief(const Candidate& candidate) const {
  Json brief{{"id", candidate.id},
             {"author", candidate.author},
             {"summary", candidate.summary},
             {"outcome", candidate.outcome}};
  if (!candidate.gate.empty()) brief["gate"] = candidate.gate;
  if (candidate.score) {
    brief["total"] = exact_count(candidate.score->total);
    brief["primary"] = named(primary_names, candidate.score->primary);
    brief["secondary"] = named(info.secondary_names, candidate.score->secondary);
  }
  if (const auto over = over_limits(candidate); !over.empty()) brief["over_limits"] = over;
  return brief;
}

Json Standings::report(const RunStore& store, const Candidate& candidate) const {
  Json report{{"id", candidate.id}, {"author", candidate.author}, {"summary", candidate.summary}};
  const auto evaluation = store.evaluation(candidate.id);
  report.update(evaluation ? evaluation->report : Json{{"status", "pending"}});
  if (candidate.score) report["primary_total"] = exact_count(candidate.score->total);
  if (const auto over = over_limits(candidate); !over.empty()) report["over_limits"] = over;
  return report;
}

Standings read_standings(const RunStore& store) {
  Standings standings{.info = store.info(), .candidates = store.candidates()};
  standings.control = standings.candidates.at(0);
  standings.candidates.erase(standings.candidates.begin());
  if (!standings.control.score) return standings;
  const Evaluation control = store.evaluation(kControlId).value();
  for (const Cost& cost : control.primary) standings.primary_names.push_back(cost.name);
  standings.best = standings.best_of([](const Candidate&) { return true; });
  find_front(standings);
  return standings;
}

void write_best_diff(const RunStore& store, std::optional<CandidateId> best,
                     const fs::path& folder) {
  write_file(folder / "best.diff", best ? store.diff(*best) : "");
}

std::string percent_change(Uint128 cost, Uint128 control) {
  if (cost == control) return "0%";
  if (control == 0) return "+";
  return fmt::format("{:+.1f}%", 100 * (double(cost) / double(control) - 1));
}

CostLimits parse_limits(const std::vector<std::string>& typed,
                        const std::vector<std::string>& costs) {
  CostLimits limits;
  for (const std::string& limit : typed) {
    const auto parts = split(limit, '=');
    const auto most =
        parts.size() == 2 ? parse_number<uint64_t>(trim(parts[1])) : std::optional<uint64_t>();
    if (!most) bad_input("--limit {}: write it as COST=WHOLE_NUMBER, such as dsp=16", limit);
    const std::string name = lower_case(trim(parts[0]));
    if (!std::ranges::contains(costs, name)) {
      bad_input("--limit {}: no such cost; {}", limit, suggest(name, costs));
    }
    limits[name] = std::min(*most, limits.contains(name) ? limits[name] : UINT64_MAX);
  }
  return limits;
}

}  // namespace tandem::search

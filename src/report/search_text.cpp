#include "report/search_text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "core/text.h"
#include "report/table.h"
#include "search/ledger.h"
#include "search/summary.h"

namespace tandem {
namespace {

using namespace search;

constexpr size_t kRowsOfEachKind = 15;
constexpr size_t kMostPrimaryColumns = 5;
constexpr size_t kWidestPrimaryColumn = 16;
constexpr size_t kSummaryLetters = 240;

std::string one_line(const std::string& text) {
  return replace_all(text.substr(0, kSummaryLetters), "\n", " ");
}

bool shows_primaries(const Standings& standings) {
  const size_t count = standings.primary_names.size();
  const auto is_short = [](const std::string& name) { return name.size() <= kWidestPrimaryColumn; };
  return count > 1 && count <= kMostPrimaryColumns &&
         std::ranges::all_of(standings.primary_names, is_short);
}

std::vector<std::string> header(const Standings& standings) {
  std::vector<std::string> cells{"id", "verdict"};
  if (shows_primaries(standings)) cells.append_range(standings.primary_names);
  cells.append_range(std::array<std::string, 2>{standings.info.unit, "change"});
  cells.append_range(standings.info.secondary_names);
  cells.emplace_back("what differs");
  return cells;
}

std::vector<std::string> row(const Standings& standings, const Candidate& candidate) {
  const bool on_front = candidate.id == kControlId
                            ? standings.control_on_front
                            : std::ranges::contains(standings.front, candidate.id);
  std::vector<std::string> cells{fmt::to_string(candidate.id),
                                 candidate.outcome + (on_front ? " *" : "")};
  std::string words = one_line(candidate.summary);
  if (const auto& score = candidate.score) {
    for (const uint64_t cost : score->primary) {
      if (shows_primaries(standings)) cells.push_back(with_commas(cost));
    }
    cells.push_back(with_commas(score->total));
    cells.push_back(percent_change(score->total, standings.control.score->total));
    for (const uint64_t cost : score->secondary) cells.push_back(with_commas(cost));
  } else {
    cells.resize(header(standings).size() - 1);
    words = fmt::format("[at {}] {}", candidate.gate, words);
  }
  if (const auto over = standings.over_limits(candidate); !over.empty()) {
    words = fmt::format("[over the limit on {}] {}", fmt::join(over, ", "), words);
  }
  cells.push_back(std::move(words));
  return cells;
}

std::string count_of(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string best_line(const Standings& standings) {
  if (!standings.best) {
    return standings.info.limits.empty() ? "No candidate beats the control.\n"
                                         : "No candidate within the limits beats the control.\n";
  }
  const Candidate& best = standings.at(*standings.best);
  const Uint128 control = standings.control.score->total;
  return fmt::format("Best: candidate {}, a {}, with {} {} against the control's {} ({}).\n",
                     best.id, best.outcome, with_commas(best.score->total), standings.info.unit,
                     with_commas(control), percent_change(best.score->total, control));
}

}  // namespace

std::string standings_text(const Standings& standings) {
  if (!standings.control.score) {
    return standings.control.pending()
               ? "The control is not measured yet.\n"
               : fmt::format("The control is rejected at {}.\n", standings.control.gate);
  }
  Table table(header(standings));
  table.add(row(standings, standings.control));
  size_t hidden = 0;
  for (const std::string_view outcome : {"win", "trade", "regression", "rejected"}) {
    std::vector<const Candidate*> kind;
    for (const Candidate& candidate : standings.candidates) {
      if (candidate.outcome == outcome) kind.push_back(&candidate);
    }
    std::ranges::stable_sort(kind, [](const Candidate* one, const Candidate* other) {
      return one->score && is_better(*one->score, *other->score);
    });
    for (const Candidate* shown : kind | std::views::take(kRowsOfEachKind)) {
      table.add(row(standings, *shown));
    }
    hidden += kind.size() - std::min(kind.size(), kRowsOfEachKind);
  }
  auto tally = standings.tally();
  return fmt::format(
      "{}{}\n{}, {}, {}, {} rejected. * marks the Pareto front.\n"
      "A win lowers the total and raises no cost; a trade lowers it but raises some cost.\n{}",
      table.text(), hidden > 0 ? fmt::format("... and {} more\n", with_commas(hidden)) : "",
      count_of(tally["win"], "win"), count_of(tally["trade"], "trade"),
      count_of(tally["regression"], "regression"), with_commas(tally["rejected"]),
      best_line(standings));
}

std::string comparison_text(const Json& compared) {
  Table table({"cost", "control", "candidate", "change"});
  for (const auto& [name, pair] : compared.items()) {
    const auto [control, candidate] = pair.get<std::pair<uint64_t, uint64_t>>();
    table.add(
        {name, with_commas(control), with_commas(candidate), percent_change(candidate, control)});
  }
  return table.text();
}

std::string spend_text(const RunStore& store) {
  const Json calls = calls_json(store);
  if (calls.empty()) return {};
  std::map<int64_t, Json> latest;
  for (const Json& call : calls) latest[call["worker"]] = call;
  Table table({"worker", "iteration", "latest call", "model", "note"});
  for (const auto& [worker, call] : latest) {
    table.add({fmt::to_string(worker), to_text(call["iteration"]), call["outcome"], call["model"],
               one_line(call["note"])});
  }
  return fmt::format("\n{}Spent ${:.2f} of ${:.2f} in {}.\n", table.text(),
                     spent_usd(store.database()), store.info().budget_usd.value_or(0),
                     count_of(calls.size(), "call"));
}

}  // namespace tandem

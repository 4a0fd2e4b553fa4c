#include "search/agents/prompt.h"

#include <fmt/ranges.h>

#include <ranges>

#include "core/installation.h"
#include "core/text.h"

namespace tandem::search {
namespace {

constexpr size_t kListed = 8;
constexpr size_t kReasonBytes = 500;

std::string describe(const RunStore& store, const Standings& standings, const Candidate& one) {
  Json brief = standings.brief(one);
  if (!one.gate.empty()) {
    brief["reason"] = excerpt(store.evaluation(one.id)->rejection->reason, kReasonBytes);
  }
  return fmt::format("- {}\n", to_text(brief));
}

std::string or_none(const std::string& lines) { return lines.empty() ? "None yet.\n" : lines; }

}  // namespace

std::string write_prompt(const RunStore& store, const Standings& standings,
                         const Assignment& assignment) {
  std::string front;
  for (const CandidateId id : standings.front | std::views::take(kListed)) {
    front += describe(store, standings, standings.at(id));
  }
  std::string failures;
  const auto failed = [](const Candidate& one) {
    return one.outcome == "rejected" || one.outcome == "regression";
  };
  for (const Candidate& one : standings.candidates | std::views::reverse |
                                  std::views::filter(failed) | std::views::take(kListed)) {
    failures += describe(store, standings, one);
  }
  const fs::path texts = share_folder() / "assets/agent";
  const RunInfo& info = standings.info;
  return fmt::format(
      fmt::runtime(read_file(texts / "prompt.md")),
      fmt::arg("task", assignment.task.empty()
                           ? fmt::format("Lower the machine's total {}.", info.unit)
                           : std::string(trim(assignment.task))),
      fmt::arg("angle", assignment.angle), fmt::arg("objective", read_file(texts / "objective.md")),
      fmt::arg("limits", info.limits.empty() ? "none" : to_text(info.limits)),
      fmt::arg("start", assignment.start),
      fmt::arg("edits", assignment.continued ? ", and holds your edits from a call cut short" : ""),
      fmt::arg("usd", assignment.allowance_usd), fmt::arg("minutes", assignment.seconds / 60),
      fmt::arg("control", describe(store, standings, standings.control)),
      fmt::arg("best", standings.best ? describe(store, standings, standings.at(*standings.best))
                                      : "Nothing beats the control yet.\n"),
      fmt::arg("front", or_none(front)), fmt::arg("failures", or_none(failures)));
}

}  // namespace tandem::search

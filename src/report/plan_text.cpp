#include "report/plan_text.h"

#include <fmt/format.h>

#include "report/table.h"

namespace tandem {
namespace {

std::string gain(Uint128 before, Uint128 after) {
  if (after == 0) return "";
  return fmt::format("{:.2f}", static_cast<double>(before) / static_cast<double>(after));
}

}  // namespace

std::string front_text(const grid::plan::Optimized& optimized) {
  Table table({"", "processors", "energy (fJ)", "gain", "cycles", "gain", ""});
  const auto add = [&](std::string_view name, std::string processors, const grid::Cost& cost,
                       bool chosen) {
    table.add({std::string(name), std::move(processors), with_commas(cost.energy_fj),
               gain(optimized.source.energy_fj, cost.energy_fj), with_commas(cost.cycles),
               gain(optimized.source.cycles, cost.cycles), chosen ? "<- chosen" : ""});
  };
  const bool source_chosen = optimized.best && optimized.best->score.cost == optimized.source;
  add("source", "", optimized.source, source_chosen);
  for (const grid::plan::FrontPoint& point : optimized.front) {
    if (point.kind == grid::plan::FrontPoint::Kind::source) continue;
    add(name_of_kind(point.kind), with_commas(point.processors), point.cost, point.chosen);
  }
  add("lower bound", "", optimized.lower_bound, false);
  if (!optimized.only_placed) return table.text();
  return table.text() + "\nThe program is too large to parallelise, so it was only placed.\n";
}

std::string verification_text(const grid::plan::Verification& verification) {
  const grid::Cost& cost = verification.score.cost;
  const std::string claim =
      fmt::format("{} fJ and {} cycles", with_commas(cost.energy_fj), with_commas(cost.cycles));
  if (verification.objection) {
    return fmt::format("Not confirmed: the score is {}, but {}.\n", claim, *verification.objection);
  }
  return fmt::format(
      "Confirmed: {} ({} mJ, {} ms).\nThe wire checker replayed {} phases, of {} instructions.\n",
      claim, grid::in_millijoules(cost), grid::in_milliseconds(cost),
      with_commas(verification.replay.phases), with_commas(verification.replay.instructions));
}

}  // namespace tandem

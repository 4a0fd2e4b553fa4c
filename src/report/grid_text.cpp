#include "report/grid_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "report/table.h"

namespace tandem {
namespace {

constexpr std::size_t kRegionsShown = 10;
constexpr std::size_t kLoopsShown = 16;
constexpr std::size_t kLongestName = 40;

std::string percent(Uint128 part, Uint128 whole) {
  return fmt::format("{:.1f}%",
                     whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole));
}

void add_share(Table& table, std::vector<std::string> row, const grid::Cost& part,
               const grid::Cost& whole) {
  row.append_range(std::array{with_commas(part.energy_fj), percent(part.energy_fj, whole.energy_fj),
                              percent(part.cycles, whole.cycles)});
  table.add(std::move(row));
}

std::string regions_text(const grid::Score& score) {
  std::vector<grid::RegionShare> regions = score.regions;
  std::ranges::stable_sort(regions, std::greater{},
                           [](const grid::RegionShare& region) { return region.cost.energy_fj; });
  if (regions.size() > kRegionsShown + 1) {
    grid::RegionShare rest{.name = fmt::format("({} others)", regions.size() - kRegionsShown)};
    for (; regions.size() > kRegionsShown; regions.pop_back()) {
      rest.words += regions.back().words;
      rest.cost += regions.back().cost;
    }
    regions.push_back(rest);
  }
  Table table({"region", "words", "fJ", "energy", "time"});
  for (const grid::RegionShare& region : regions) {
    add_share(table,
              {excerpt(region.name, kLongestName), with_commas(static_cast<Uint128>(region.words))},
              region.cost, score.cost);
  }
  add_share(table, {"(tapes)", ""}, score.tape, score.cost);
  return table.text();
}

/// The costliest loops, in file order. A loop costs at least what any inside it does, so they form
/// a tree.
std::string loops_text(const grid::Score& score) {
  std::vector<const grid::LoopShare*> loops;
  loops.reserve(score.loops.size());
  for (const grid::LoopShare& loop : score.loops) loops.push_back(&loop);
  std::ranges::stable_sort(loops, std::greater{},
                           [](const grid::LoopShare* loop) { return loop->cost.energy_fj; });
  loops.resize(std::min(loops.size(), kLoopsShown));
  std::ranges::sort(loops);
  Table table({"loop", "trips", "at", "fJ", "energy", "time"});
  for (const grid::LoopShare* loop : loops) {
    const std::string name =
        std::string(2 * loop->depth, ' ') + excerpt(loop->variable, kLongestName);
    add_share(table, {name, with_commas(loop->count), loop->path}, loop->cost, score.cost);
  }
  return table.text();
}

}  // namespace

std::string score_text(const grid::Score& score) {
  std::string text = fmt::format(
      "energy        {} mJ  ({} fJ)\ntime          {} ms  ({} cycles)\ninstructions  {}\n",
      grid::in_millijoules(score.cost), with_commas(score.cost.energy_fj),
      grid::in_milliseconds(score.cost), with_commas(score.cost.cycles),
      with_commas(score.instructions));
  if (!score.regions.empty()) text += '\n' + regions_text(score);
  if (!score.loops.empty()) text += '\n' + loops_text(score);
  return text;
}

std::string accuracy_text(const learn::Accuracy& accuracy) {
  Table table({"draw", "seed", "correct", "accuracy"});
  for (std::size_t index = 0; const learn::DrawResult& draw : accuracy.draws) {
    table.add({std::to_string(index++), std::to_string(draw.seed), with_commas(draw.correct),
               percent(draw.correct, accuracy.tier.test)});
  }
  std::string text = fmt::format("{}\n{} of {} correct: mean {:.2f}%", table.text(),
                                 with_commas(accuracy.correct()), with_commas(accuracy.total()),
                                 accuracy.mean_percent());
  if (const auto deviation = accuracy.deviation_points())
    text += fmt::format(", standard deviation {:.2f} points", *deviation);
  text += '\n';
  for (const std::uint32_t threshold : accuracy.tier.thresholds) {
    const std::uint64_t needed = accuracy.needed_for(threshold);
    text += fmt::format("{}% ({}% error) needs {}: {}\n", threshold, 100 - threshold,
                        with_commas(needed), accuracy.correct() >= needed ? "met" : "not met");
  }
  if (accuracy.draws.size() != accuracy.tier.draws) {
    text += fmt::format("Not a benchmark result: the {} tier's number of draws is {}.\n",
                        accuracy.tier.name, accuracy.tier.draws);
  }
  if (!accuracy.is_authentic)
    text += "Not a benchmark result: the data has MNIST's shape, but not its checksum.\n";
  return text;
}

std::string submission_text(const learn::Submission& submission) {
  const std::string verdict =
      submission.benchmark_objection
          ? fmt::format("The benchmark's own scorer would refuse this entry: {}.",
                        *submission.benchmark_objection)
          : "It is within the limits of the benchmark's own scorer.";
  return fmt::format("{}\n{}\n{}\n", accuracy_text(submission.accuracy), submission.table, verdict);
}

}  // namespace tandem

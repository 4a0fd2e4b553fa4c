#include "grid/optimize/trip_estimate.h"

#include <cmath>

#include "grid/plan/cell_map.h"

namespace tandem::grid::plan {
namespace {

using Loads = std::array<double, kMostClusterTiles>;

/// In a multiply-add, two of six accesses go to arrays, and the rest to the few cheapest cells.
constexpr double kShareToArrays = 1.0 / 3;

}  // namespace

const TripEstimator::Tree& TripEstimator::tree_of(const Flow& flow) {
  const auto [entry, is_new] = trees_.try_emplace(flow);
  Tree& tree = entry->second;
  if (!is_new) return tree;
  const auto& [holders, needers] = flow;
  const size_t root = holders.empty() ? needers.first() : cluster_.supplier(holders, needers);
  if (holders.empty()) tree = {.energy_fj = kLinkFj + kCopyFj, .latency = 4, .busy = {{root, 2}}};

  std::map<Tile, size_t> index_of_tile{{cluster_[root], root}};
  needers.for_each([&](size_t tile) { index_of_tile[cluster_[tile]] = tile; });
  std::vector<double> arrivals{tree.latency};
  for (const Branch& branch : spanning_tree(cluster_[root], cluster_.tiles_in(needers))) {
    const int links = links_between(branch.from, branch.to);
    const double cycles = 1 + write_cycles(links);
    tree.energy_fj += kLinkFj * links + kCopyFj;
    tree.latency = std::max(tree.latency, arrivals.emplace_back(arrivals[branch.parent] + cycles));
    // Either end may issue a longer copy, and both ends' scratches serve it.
    tree.busy.emplace_back(index_of_tile[branch.to], links == 1 ? cycles : cycles / 2);
    tree.busy.emplace_back(index_of_tile[branch.from], links == 1 ? 0.25 : cycles / 2);
  }
  return tree;
}

Estimate TripEstimator::without_local_energy(const Timetable& timetable) {
  Estimate total;
  for (const Step& step : timetable.steps) {
    Loads copying{};
    double latency = 0;
    for (const auto& [flow, words] : step.flows) {
      const Tree& tree = tree_of(flow);
      const auto count = static_cast<double>(words.size());
      total.energy_fj += tree.energy_fj * count;
      latency = std::max(latency, tree.latency);
      for (const auto& [tile, cycles] : tree.busy) copying[tile] += cycles * count;
    }
    Loads computing{};
    for (const Part& part : step.parts) {
      part.tiles.for_each([&](size_t tile) { computing[tile] += part.slice->accesses; });
    }
    total.cycles += latency + std::ranges::max(copying) + std::ranges::max(computing);
  }
  return total;
}

Estimate TripEstimator::roughly(const Timetable& timetable) {
  const std::span<const int> energies = energy_by_rank();
  Estimate total = without_local_energy(timetable);
  for (const Step& step : timetable.steps) {
    for (const Part& part : step.parts) {
      part.tiles.for_each([&](size_t tile) {
        const int typical = energies[std::min<Int>(timetable.words_on[tile], kTileWords) / 3];
        total.energy_fj +=
            part.slice->accesses * std::lerp(energies.front(), typical, kShareToArrays);
      });
    }
  }
  return total;
}

Estimate TripEstimator::closely(const Timetable& timetable) {
  std::vector<std::vector<const Slice*>> slices_on(kMostClusterTiles);
  for (const Step& step : timetable.steps) {
    for (const Part& part : step.parts) {
      part.tiles.for_each([&](size_t tile) { slices_on[tile].push_back(part.slice); });
    }
  }
  Estimate total = without_local_energy(timetable);
  std::vector<double> count_of(timetable.users.size());
  for (const std::vector<const Slice*>& slices : slices_on) {
    for (const Slice* slice : slices) {
      for (const auto& [id, count] : slice->counts) count_of[id] += count;
    }
    std::vector<double> counts;
    for (const Slice* slice : slices) {
      for (const auto& [id, count] : slice->counts) {
        if (count_of[id] > 0) counts.push_back(std::exchange(count_of[id], 0));
      }
    }
    total.energy_fj += local_energy(std::move(counts));
  }
  return total;
}

}  // namespace tandem::grid::plan

// Independent trips are sorted by the column that their inputs are in, and cut into equal groups.
// Each group runs on the free tile nearest those inputs. So trips that read the tape end up along
// the ports, and a later loop over the same items finds them where the last one left them.
#include <algorithm>

#include "grid/optimize/way.h"

namespace tandem::grid::plan {
namespace {

/// Divisors and multiples of the number of ports cut tape-fed trips into few runs.
constexpr std::array<Int, 10> kTileCounts{2, 5, 10, 25, 50, 125, 250, 500, 1000, 2000};

/// More tiles than ports are used only if those would not do, or have this many accesses each.
constexpr Int kAccessesWorthMoreTiles = 1'000'000;

/// Tiles side by side pass shared words on sooner. That is tried unless a tile has this many
/// accesses for each.
constexpr Int kAccessesThatHideSharing = 100;

constexpr size_t kMostProbes = 15;

/// A loop with more trips touches the same words on most of them.
constexpr Int kMaxSpreadTrips = Int{1} << 24;

/// A word that the first trip reads, and how far it moves with each trip.
struct Probe {
  Int word = 0;
  Int stride = 0;
  auto operator<=>(const Probe&) const = default;
};

struct Group {
  Tile tile;
  std::vector<Int> trips;
};

class Spread : public Way {
 public:
  Spread(const Piece& piece, AccessMap map)
      : piece_(piece), map_(std::move(map)), trips_(piece.code[0].count) {
    classify_first_trip();
    const Int accesses = work_of(piece.code).accesses;
    for (const Int wanted : kTileCounts) {
      const Int tiles = std::min(wanted, trips_);
      const Int trips_each = ceil_div(trips_, tiles);
      if (!sizes_.empty() && (sizes_.back().tiles == tiles || tiles > 2 * kColumns)) break;
      if (!sizes_.empty() && tiles > kColumns && accesses / tiles < kAccessesWorthMoreTiles) break;
      if (fixed_words_ + moving_words_ * trips_each > kTileWords) continue;
      const Run share{.count = trips_each};
      const double shares = static_cast<double>(trips_) / static_cast<double>(trips_each);
      sizes_.push_back({tiles,
                        {local_energy(map_.uses({&share, 1})) * shares,
                         static_cast<double>(accesses) / shares}});
      if (tiles < kColumns && accesses / tiles < fixed_inputs_ * kAccessesThatHideSharing) {
        sizes_.push_back({tiles, sizes_.back().compute, true});
      }
    }
  }

  [[nodiscard]] bool fits() const { return !sizes_.empty(); }

  [[nodiscard]] std::vector<Estimate> estimates(const Assembly& assembly) const override {
    const std::vector<std::pair<Tile, Int>> trips = trips_by_place(assembly);
    std::vector<Estimate> result;
    for (const Size& size : sizes_) {
      const std::vector<Group> groups = groups_of(trips, size, assembly);
      result.push_back(size.compute + fetching(groups, assembly) + broadcasting(groups));
    }
    return result;
  }

  [[nodiscard]] double fewest_cycles() const override { return sizes_.back().compute.cycles; }

  void add_to(Assembly& assembly, size_t choice) const override {
    std::vector<Demand> demands;
    std::vector<std::pair<Task, std::vector<Int>>> tasks;  // with the words that each writes
    for (const Group& group : groups_of(trips_by_place(assembly), sizes_[choice], assembly)) {
      std::vector<Int> inputs;
      for (const Run& run : runs_of_trips(group.trips)) {
        auto& [task, written] = tasks.emplace_back();
        task = {group.tile, assembly.kernel(piece_.code), {run}};
        for (const Use& use : map_.uses(task.trips)) {
          if (use.exposed) inputs.push_back(use.word);
          if (use.written) written.push_back(use.word);
        }
      }
      std::ranges::sort(inputs);
      inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());
      assembly.reserve(group.tile, fixed_words_ + moving_words_ * std::ssize(group.trips));
      demands.push_back({.tiles = {group.tile}, .words = std::move(inputs)});
    }
    demands.push_back(take_common_words(demands));
    assembly.deliver(demands);

    // The loop's last trip runs last on its tile and settles last, as its private words count.
    std::ranges::sort(tasks, {}, [](const auto& task) { return task.first.trips[0].last(); });
    Compute compute;
    for (auto& [task, written] : tasks) {
      for (const Int word : written) assembly.settle(word, task.tile, word);
      compute.tasks.push_back(std::move(task));
    }
    assembly.add({std::move(compute)});
  }

 private:
  struct Size {
    Int tiles = 0;
    Estimate compute;
    bool huddled = false;  // around the centre, wherever the trips' own inputs are
  };

  void classify_first_trip() {
    std::vector<Probe> touched;
    for (const Access& access : map_.accesses()) {
      const Int stride = access.stride(0);
      const auto inner = std::span(access.sweeps).subspan(stride == 0 ? 0 : 1);
      for_each_point(inner, access.word, 0,
                     [&](Int word, Int) { touched.push_back({word, stride}); });
    }
    std::ranges::sort(touched);
    touched.erase(std::ranges::unique(touched).begin(), touched.end());
    const auto is_input = [&](Int word) {
      return std::ranges::lower_bound(piece_.uses, word, {}, &Use::word)->exposed;
    };
    std::vector<Probe> inputs;
    for (const Probe& probe : touched) {
      ++(probe.stride == 0 ? fixed_words_ : moving_words_);
      if (!is_input(probe.word)) continue;
      if (probe.stride == 0) ++fixed_inputs_;
      if (probe.stride != 0) inputs.push_back(probe);
    }
    moving_inputs_ = std::ssize(inputs);
    const size_t samples = std::min(inputs.size(), kMostProbes);
    for (size_t k = 0; k < samples; ++k) {
      const Probe probe = inputs[(2 * k + 1) * inputs.size() / (2 * samples)];
      bool always_input = true;
      for (Int trip = 0; trip < trips_; ++trip) {
        always_input = always_input && is_input(probe.word + trip * probe.stride);
      }
      if (always_input) probes_.push_back(probe);
    }
  }

  /// Every trip with the median home of its inputs, in order of that.
  [[nodiscard]] std::vector<std::pair<Tile, Int>> trips_by_place(const Assembly& assembly) const {
    std::vector<std::pair<Tile, Int>> trips;
    std::vector<Tile> homes;
    for (Int trip = 0; trip < trips_; ++trip) {
      homes.clear();
      for (const auto [word, stride] : probes_)
        homes.push_back(assembly.home_of(word + trip * stride));
      if (homes.empty()) homes.push_back(assembly.centre());
      std::ranges::nth_element(homes, homes.begin() + std::ssize(homes) / 2);
      trips.emplace_back(homes[homes.size() / 2], trip);
    }
    std::ranges::stable_sort(trips, {}, [](const auto& trip) { return trip.first; });
    return trips;
  }

  [[nodiscard]] std::vector<Group> groups_of(std::span<const std::pair<Tile, Int>> trips,
                                             const Size& size, const Assembly& assembly) const {
    const Int count = size.tiles;
    std::vector<Group> groups(count);
    std::vector<bool> taken(kTiles);
    const auto is_free = [&](Tile tile) { return !taken[tile_number(tile)]; };
    for (Int index = 0; index < count; ++index) {
      const Int first = index * trips_ / count;
      const Int end = (index + 1) * trips_ / count;
      Group& group = groups[index];
      for (Int at = first; at < end; ++at) group.trips.push_back(trips[at].second);
      const Tile near = size.huddled ? assembly.centre() : trips[(first + end) / 2].first;
      group.tile = nearest_tile(near, assembly.centre().j, is_free);
      taken[tile_number(group.tile)] = true;
    }
    return groups;
  }

  /// Trips that follow each other, or that are a tape's width apart, whichever gives fewer runs.
  static Runs runs_of_trips(std::vector<Int> trips) {
    std::ranges::sort(trips);
    const Runs in_order = runs_of(trips);
    std::ranges::stable_sort(trips, {}, [](Int trip) { return trip % kColumns; });
    Runs by_port = runs_of(trips);
    for (Run& run : by_port) {
      if (run.stride < 0) run = {run.last(), run.count, -run.stride};
    }
    return by_port.size() < in_order.size() ? by_port : in_order;
  }

  [[nodiscard]] Estimate fetching(std::span<const Group> groups, const Assembly& assembly) const {
    if (probes_.empty()) return {};
    Int links = 0;
    Int copies = 0;
    for (const Group& group : groups) {
      for (const Int trip : group.trips) {
        for (const auto [word, stride] : probes_) {
          const int away = links_between(assembly.home_of(word + trip * stride), group.tile);
          links += away;
          copies += away > 0 ? 1 : 0;
        }
      }
    }
    const double each =
        static_cast<double>(links + 4 * copies) / static_cast<double>(groups.size());
    const Estimate probed{
        kLinkFj * static_cast<double>(links) + kCopyFj * static_cast<double>(copies),
        std::min(2 * each, 2.0 * static_cast<double>(copies))};
    return probed * (static_cast<double>(moving_inputs_) / static_cast<double>(probes_.size()));
  }

  [[nodiscard]] Estimate broadcasting(std::span<const Group> groups) const {
    std::vector<Tile> tiles;
    for (const Group& group : groups) tiles.push_back(group.tile);
    Estimate each_word;
    int depth = 0;
    for (const Branch& branch : spanning_tree(tiles[tiles.size() / 2], tiles)) {
      const int links = links_between(branch.from, branch.to);
      each_word.energy_fj += kLinkFj * links + kCopyFj;
      each_word.cycles = std::max(each_word.cycles, links + 3.0);
      depth = std::max(depth, branch.depth);
    }
    const Estimate filling{0, fixed_inputs_ > 0 ? each_word.cycles * depth : 0};
    return each_word * static_cast<double>(fixed_inputs_) + filling;
  }

  /// Takes out of the demands the words that all of them have.
  static Demand take_common_words(std::span<Demand> demands) {
    Demand common{.words = demands[0].words};
    for (const Demand& demand : demands) {
      std::vector<Int> both;
      std::ranges::set_intersection(common.words, demand.words, std::back_inserter(both));
      common.words = std::move(both);
      common.tiles.push_back(demand.tiles[0]);
    }
    for (Demand& demand : demands) {
      std::vector<Int> own;
      std::ranges::set_difference(demand.words, common.words, std::back_inserter(own));
      demand.words = std::move(own);
    }
    return common;
  }

  const Piece& piece_;
  AccessMap map_;
  Int trips_;
  Int fixed_words_ = 0;   // that every trip touches
  Int moving_words_ = 0;  // at most this many more for each trip
  Int fixed_inputs_ = 0;
  Int moving_inputs_ = 0;
  std::vector<Probe> probes_;
  std::vector<Size> sizes_;
};

}  // namespace

std::unique_ptr<Way> spread_out(const Piece& piece, const AccessMap& map) {
  if (piece.code[0].count > kMaxSpreadTrips) return nullptr;
  auto spread = std::make_unique<Spread>(piece, map);
  return spread->fits() ? std::move(spread) : nullptr;
}

}  // namespace tandem::grid::plan

#include "grid/pricing.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "core/error.h"
#include "core/interrupt.h"
#include "grid/footprint.h"
#include "grid/placement.h"

namespace tandem::grid {
namespace {

/// What it costs to read, or to write, each occurrence of a footprint once.
struct Tariff {
  Uint128 energy_fj = 0;
  Uint128 read_cycles = 0;
  Uint128 write_cycles = 0;

  void add(const PlacedTile& tile, Uint128 accesses, Uint128 energy) {
    energy_fj += energy;
    read_cycles += accesses * static_cast<unsigned>(grid::read_cycles(tile.links));
    write_cycles += accesses * static_cast<unsigned>(grid::write_cycles(tile.links));
  }
};

/// Many operands share a footprint, which is priced once.
struct Pattern {
  std::uint64_t occurrences = 0;
  std::uint64_t repeats = 0;  // by all those operands together
  Tariff tariff;
};

class Pricer {
 public:
  explicit Pricer(const Program& program) : program_(program), tiles_(placed_tiles()) {
    prices_.regions.resize(program.regions.size());

    prices_.tile_energy.resize(tiles_.size());
    loop_number_.resize(program.nodes.size());
    for (NodeId id = 0; id < program.nodes.size(); ++id) {
      if (!program.nodes[id].is_loop()) continue;
      loop_number_[id] = static_cast<std::uint32_t>(prices_.loops.size());
      prices_.loops.emplace_back(id, Cost{});
    }
    energy_before_.push_back(0);
    for (const Cell cell : cells_by_distance()) {
      energy_before_.push_back(energy_before_.back() +
                               static_cast<unsigned>(access_energy(0, distance(cell))));
    }
  }

  Prices run() && {
    const std::vector<const Pattern*> moving = collect_patterns();
    for (auto& [footprint, pattern] : patterns_) price_pattern(footprint, pattern);
    auto next = moving.begin();
    for_each_operand([&](NodeId id, const Operand& operand, bool is_write) {
      const std::uint64_t runs = program_.nodes[id].runs;
      if (operand.term_count == 0) {
        charge(id, operand, is_write, price_word(operand.address, runs), runs);
      } else {
        const Pattern& pattern = **next++;
        charge(id, operand, is_write, pattern.tariff, runs / pattern.occurrences);
      }
    });
    for (auto& [id, cost] : prices_.loops | std::views::reverse)
      charge_loop(program_.nodes[id].parent, cost);
    price_stages();
    return std::move(prices_);
  }

 private:
  template <class Visit>
  void for_each_operand(Visit visit) const {
    for (NodeId id = 0; id < program_.nodes.size(); ++id) {
      const Node& node = program_.nodes[id];
      if (node.runs == 0) continue;
      std::size_t index = 0;
      for (const Operand& operand : program_.operands_of(node))
        visit(id, operand, index++ == source_count(node.op));
    }
  }

  /// The pattern of each operand that has terms, in file order.
  std::vector<const Pattern*> collect_patterns() {
    std::vector<const Pattern*> moving;
    std::uint64_t steps = 0;
    for_each_operand([&](NodeId id, const Operand& operand, bool /*is_write*/) {
      if (operand.term_count == 0) return;
      const auto [entry, is_new] = patterns_.try_emplace(footprint_of(program_, operand));
      auto& [footprint, pattern] = *entry;
      if (is_new) {
        pattern.occurrences = footprint.occurrences();
        steps += footprint.work() +
                 static_cast<std::uint64_t>((footprint.last() - footprint.first) / kTileWords);
      }
      if (steps > kMaxPricingSteps)
        bad_input("{}: too complex: pricing the operands takes more than {} steps",
                  program_.path_of(id), kMaxPricingSteps);
      pattern.repeats += program_.nodes[id].runs / pattern.occurrences;
      moving.push_back(&pattern);
    });
    return moving;
  }

  /// The energy within the tile of one access to each of its addresses in first..end.
  [[nodiscard]] std::uint64_t cell_energy(const PlacedTile& tile, std::int64_t first,
                                          std::int64_t end) const {
    return energy_before_[tile.rank_of(end)] - energy_before_[tile.rank_of(first)];
  }

  void add_tile(Tariff& tariff, std::size_t tile, std::uint64_t accesses, Uint128 in_cells,
                std::uint64_t repeats) {
    const Uint128 energy = in_cells + (Uint128{accesses} *
                                       static_cast<unsigned>(access_energy(tiles_[tile].links, 0)));
    tariff.add(tiles_[tile], accesses, energy);
    prices_.tile_energy[tile] += energy * repeats;
  }

  Tariff price_word(std::int64_t address, std::uint64_t repeats) {
    const std::size_t tile = placed_tile_index(address);
    Tariff tariff;
    add_tile(tariff, tile, 1, cell_energy(tiles_[tile], address, address + 1), repeats);
    return tariff;
  }

  void price_pattern(const Footprint& footprint, Pattern& pattern) {
    check_interrupt();
    // Runs mostly follow one another within a tile, so sums are kept for the tile last seen.
    std::size_t index = placed_tile_index(footprint.first);
    PlacedTile tile = tiles_[index];
    std::uint64_t accesses = 0;
    Uint128 in_cells = 0;
    for_each_run(footprint, [&](std::int64_t first, std::int64_t length, std::uint64_t times) {
      for (const std::int64_t end = first + length; first < end;) {
        if (first < tile.first_address || first >= tile.end_address) {
          add_tile(pattern.tariff, index, std::exchange(accesses, 0), std::exchange(in_cells, 0),
                   pattern.repeats);
          index = placed_tile_index(first);
          tile = tiles_[index];
        }
        const std::int64_t stop = std::min(end, tile.end_address);
        accesses += static_cast<std::uint64_t>(stop - first) * times;
        in_cells += Uint128{cell_energy(tile, first, stop)} * times;
        first = stop;
      }
      return true;
    });
    add_tile(pattern.tariff, index, accesses, in_cells, pattern.repeats);
  }

  void charge(NodeId id, const Operand& operand, bool is_write, const Tariff& tariff,
              std::uint64_t repeats) {
    const Node& node = program_.nodes[id];
    const Cost cost = Cost{.energy_fj = tariff.energy_fj,
                           .cycles = is_write ? tariff.write_cycles : tariff.read_cycles} *
                      repeats;
    Traffic& tape_side = is_write ? prices_.input_destinations : prices_.output_sources;
    Traffic& ordinary = is_write ? prices_.writes : prices_.reads;
    for (Traffic* traffic :
         {uses_tape(node.op) ? &tape_side : &ordinary, &prices_.regions[operand.region]}) {
      traffic->accesses += node.runs;
      traffic->cost += cost;
    }
    charge_loop(node.parent, cost);
  }

  void charge_loop(NodeId loop, const Cost& cost) {
    if (loop != kNoNode) prices_.loops[loop_number_[loop]].second += cost;
  }

  void price_stages() {
    for (std::size_t index = 0; index < tiles_.size(); ++index) {
      const Location stage{.tile = tiles_[index].tile, .cell = kStage};
      if (stage.tile.j != 0) continue;
      const Cost input = (tape_cost(stage) + read_cost(kCentre, stage)) *
                         words_at_port(program_.input_words, stage.tile.i);
      const Cost output = (write_cost(kCentre, stage) + tape_cost(stage)) *
                          words_at_port(program_.output_words, stage.tile.i);
      prices_.input_stages.cost += input;
      prices_.output_stages.cost += output;
      prices_.tile_energy[index] += input.energy_fj + output.energy_fj;
    }
    prices_.input_stages.accesses = program_.input_words;
    prices_.output_stages.accesses = program_.output_words;
  }

  const Program& program_;
  std::span<const PlacedTile> tiles_;
  std::vector<std::uint32_t> energy_before_;  // by rank: the sum over the cheaper cells of a tile
  std::unordered_map<Footprint, Pattern, FootprintHash> patterns_;
  std::vector<std::uint32_t> loop_number_;  // by node: its place in the loops' prices
  Prices prices_;
};

}  // namespace

Prices price(const Program& program) { return Pricer(program).run(); }

}  // namespace tandem::grid

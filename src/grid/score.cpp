#include "grid/score.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grid/format.h"
#include "grid/initialisation.h"
#include "grid/placement.h"
#include "grid/pricing.h"

namespace tandem::grid {
namespace {

constexpr unsigned kSmallestLoopShare = 200;  // one part in this many

std::string four_digits(double value) {
  const int whole_digits = value > 0 ? static_cast<int>(std::floor(std::log10(value))) + 1 : 4;
  return fmt::format("{:.{}f}", value, std::max(0, 4 - whole_digits));
}

Json with_cost(Json object, const Cost& cost) {
  object["energy_fj"] = exact_count(cost.energy_fj);
  object["cycles"] = exact_count(cost.cycles);
  return object;
}

Json components_json(const Prices& prices) {
  const auto scratch = [](const Traffic& traffic) {
    return with_cost({{"scratch_accesses", exact_count(traffic.accesses)}}, traffic.cost);
  };
  const auto stages = [](const Traffic& traffic) {
    const Json words = exact_count(traffic.accesses);
    return with_cost({{"stage_scratch_accesses", words}, {"tape_instructions", words}},
                     traffic.cost);
  };
  return {{"reads", scratch(prices.reads)},
          {"writes", scratch(prices.writes)},
          {"input_destinations", scratch(prices.input_destinations)},
          {"output_sources", scratch(prices.output_sources)},
          {"input_stage_and_tape", stages(prices.input_stages)},
          {"output_stage_and_tape", stages(prices.output_stages)}};
}

void add_instruction_counts(Json& details, const Program& program) {
  std::array<std::optional<std::uint64_t>, kOpcodes> runs;
  for (const Node& node : program.nodes) {
    if (node.is_loop()) continue;
    auto& count = runs.at(std::to_underlying(node.op));
    count = count.value_or(0) + node.runs;
  }
  Json counts = Json::object();
  for (std::size_t op = 0; op < kOpcodes; ++op) {
    if (runs.at(op)) counts[kOpcodeNames.at(op)] = *runs.at(op);
  }
  details["logical_instructions"] = counts;
  const std::uint64_t tape_words = program.input_words + program.output_words;
  if (tape_words > 0) counts["copy"] = counts.value("copy", std::uint64_t{0}) + tape_words;
  details["executed_instructions"] = counts;
  details["total_executed_instructions"] = program.instructions + tape_words;
}

void add_tapes(Json& details, const Program& program) {
  details["input_tape_words"] = program.input_words;
  details["output_tape_words"] = program.output_words;
  int issuing = 0;
  for (int port = 0; port < kColumns; ++port) {
    const std::uint64_t input = words_at_port(program.input_words, port);
    const std::uint64_t output = words_at_port(program.output_words, port);
    details["per_port_words"]["input"].push_back(input);
    details["per_port_words"]["output"].push_back(output);
    if (input + output > 0 || port == kCentre.i) ++issuing;
  }
  details["instruction_issuing_processors"] = issuing;
}

void add_memory(Json& details, const Program& program, std::int64_t initialised_words) {
  const auto tiles = placed_tiles().first(placed_tile_index(program.words) + 1);
  const auto above_row_zero =
      std::ranges::count_if(tiles, [](const PlacedTile& placed) { return placed.tile.j > 0; });
  details["program_scratch_words"] = program.words;
  details["stage_scratch_words"] = kColumns;
  details["peak_allocated_scratch_words"] = program.words + kColumns;
  details["peak_allocated_scratch_bytes"] = (program.words + kColumns) * 4;
  details["peak_initialized_program_words"] = initialised_words;
  details["memory_tiles"] = kColumns + above_row_zero;
  details["max_tile_scratch_words"] = std::min<std::int64_t>(program.words + 1, kTileWords);
}

Json details_of(const Program& program, const Prices& prices, std::int64_t initialised_words) {
  Json details = {{"components", components_json(prices)}};
  add_instruction_counts(details, program);
  add_tapes(details, program);
  add_memory(details, program, initialised_words);
  details["compute_processor"] = {kCentre.i, kCentre.j};
  details["stage_local_coordinate"] = {kStage.u, kStage.v};
  details["max_simultaneous_instructions"] = 1;
  details["max_simultaneous_outstanding_accesses"] = 1;
  // to_text() prints a binary value as it is, which keeps the digits of long integers.
  details["configuration"] = Json::binary({program.metadata.begin(), program.metadata.end()});
  details["model_spec_commit"] = kModelCommit;
  return details;
}

void add_breakdown(Score& score, const Program& program, const Prices& prices) {
  score.tape = prices.input_stages.cost + prices.output_stages.cost;
  for (std::size_t index = 0; const Region& region : program.regions) {
    const Traffic& traffic = prices.regions[index++];
    score.regions.push_back({.name = region.name,
                             .words = region.words,
                             .accesses = traffic.accesses,
                             .cost = traffic.cost});
  }
  PathFinder paths(program);
  for (const auto& [id, cost] : prices.loops) {
    const Node& node = program.nodes[id];
    if (cost.energy_fj * kSmallestLoopShare <= score.cost.energy_fj) continue;
    score.loops.push_back({.path = paths.path_of(id),
                           .variable = program.names[node.variable],
                           .count = node.count,
                           .depth = node.depth,
                           .cost = cost});
  }
  for (std::size_t index = 0; index < prices.tile_energy.size(); ++index) {
    if (prices.tile_energy[index] != 0)
      score.tiles.push_back(
          {.tile = placed_tiles()[index].tile, .energy_fj = prices.tile_energy[index]});
  }
}

Json breakdown_json(const Score& score) {
  Json regions = Json::array();
  for (const RegionShare& region : score.regions) {
    regions.push_back(with_cost({{"name", region.name},
                                 {"words", region.words},
                                 {"accesses", exact_count(region.accesses)}},
                                region.cost));
  }
  Json loops = Json::array();
  for (const LoopShare& loop : score.loops) {
    loops.push_back(with_cost({{"path", loop.path},
                               {"variable", loop.variable},
                               {"count", loop.count},
                               {"depth", loop.depth}},
                              loop.cost));
  }
  return {{"tape", with_cost(Json::object(), score.tape)}, {"regions", regions}, {"loops", loops}};
}

}  // namespace

double millijoules(const Cost& cost) { return static_cast<double>(cost.energy_fj) / 1e12; }

double milliseconds(const Cost& cost) { return static_cast<double>(cost.cycles) / 1e6; }

std::string in_millijoules(const Cost& cost) { return four_digits(millijoules(cost)); }

std::string in_milliseconds(const Cost& cost) { return four_digits(milliseconds(cost)); }

Json to_json(const Score& score) {
  Json object = with_cost(Json::object(), score.cost);
  object["instructions"] = exact_count(score.instructions);
  object["energy_mj"] = millijoules(score.cost);
  object["time_ms"] = milliseconds(score.cost);
  object["word_node_hops"] = exact_count(score.cost.energy_fj);
  object["time_ns"] = exact_count(score.cost.cycles);
  object.update(score.details);
  object["breakdown"] = breakdown_json(score);
  return object;
}

Score score_program(const Program& program) {
  return score_program(program, prove_initialised(program));
}

Score score_program(const Program& program, std::int64_t initialised_words) {
  const Prices prices = price(program);
  Score score{.cost = prices.total(),
              .instructions = program.instructions + program.input_words + program.output_words,
              .details = details_of(program, prices, initialised_words)};
  add_breakdown(score, program, prices);
  return score;
}

Cost cost_of(const Program& program) { return price(program).total(); }

}  // namespace tandem::grid

#include "report/grid_page.h"

#include "report/csv.h"
#include "report/html_page.h"

namespace tandem {
namespace {

class GridResults {
 public:
  void add_score(const grid::Score& score) {
    add("total", "", score.cost);
    add("tapes", "", score.tape);
    for (const grid::RegionShare& region : score.regions) add("region", region.name, region.cost);
    for (const grid::LoopShare& loop : score.loops) add("loop", loop.path, loop.cost);
    for (const auto& [tile, energy_fj] : score.tiles) {
      const Json energy = exact_count(energy_fj);
      csv_ += csv_line({"tile", fmt::format("{} {}", tile.i, tile.j), energy, nullptr});
      tiles_.push_back({tile.i, tile.j, energy});
    }
  }

  void add(std::string_view kind, std::string_view name, const grid::Cost& cost) {
    csv_ += csv_line({kind, name, exact_count(cost.energy_fj), exact_count(cost.cycles)});
  }

  void write(const fs::path& page, const fs::path& program, Json data) const {
    data.update({{"program", program.string()}, {"tile_energy", tiles_}, {"csv", csv_}});
    write_file(page, html_page({"grid.js", "grid_page.js"}, data));
  }

 private:
  std::string csv_ = csv_line({"kind", "name", "energy_fj", "cycles"});
  Json tiles_ = Json::array();
};

}  // namespace

void write_grid_report(const fs::path& page, const fs::path& program, const grid::Score& score) {
  GridResults results;
  results.add_score(score);
  results.write(page, program, to_json(score));
}

void write_grid_report(const fs::path& page, const fs::path& program,
                       const grid::plan::Optimized& optimized) {
  GridResults results;
  results.add("source", "", optimized.source);
  results.add("lower bound", "", optimized.lower_bound);
  for (const grid::plan::FrontPoint& point : optimized.front) {
    results.add("front", name_of_kind(point.kind), point.cost);
  }
  if (optimized.best) results.add_score(optimized.best->score);
  results.write(page, program, to_json(optimized));
}

}  // namespace tandem

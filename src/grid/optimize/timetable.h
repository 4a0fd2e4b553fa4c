// What each tile of a cluster does in one trip of a sequential loop, and what must move in between.
//
// A mapping says only where each statement runs. The exchanges follow from it, word by word: a tile
// that reads a word of which it has no current copy gets one from a tile that has. So every mapping
// gives the source's results, and the search among them can affect only the cost.
#pragma once

#include <map>

#include "grid/optimize/cluster.h"
#include "grid/optimize/loop_body.h"

namespace tandem::grid::plan {

/// Where one statement of the body runs.
struct Assignment {
  enum class Kind {
    split,    ///< its outer two loops in `outer` by `inner` blocks, each on a tile of its own
    balance,  ///< whole, on the tile with the least to do
    follow,   ///< each trip on every tile that reads its results, which then need not move
  };
  Kind kind = Kind::split;
  Int outer = 1;
  Int inner = 1;
  auto operator<=>(const Assignment&) const = default;
};

using Mapping = std::vector<Assignment>;

/// An index into LoopBody::uses.
using WordId = std::uint32_t;

/// Some trips of a statement.
struct Slice {
  size_t statement = 0;
  std::vector<Run> trips;
  std::vector<WordId> reads;  ///< before it writes them
  std::vector<WordId> writes;
  std::vector<std::pair<WordId, float>> counts;
  double accesses = 0;
};

struct Part {
  const Slice* slice = nullptr;
  TileSet tiles;
};

/// Who has some words, and who needs them. If no tile has them, they come from their slots.
using Flow = std::pair<TileSet, TileSet>;

/// An exchange, and then a compute phase.
struct Step {
  std::map<Flow, std::vector<WordId>> flows;
  std::vector<Part> parts;
};

struct Timetable {
  std::vector<Step> steps;
  std::vector<TileSet> last_writers;  ///< of each word; they hold it between trips
  std::vector<TileSet> users;         ///< of each word
  std::array<Int, kMostClusterTiles> words_on{};
  Int work = 0;  ///< words looked at in making it
};

/// The loops of a statement that may be split: their counts, or 1 for those that may not.
struct Freedom {
  Int outer = 1;
  Int inner = 1;
  Int accesses = 0;
};

[[nodiscard]] Freedom freedom_of(const Statement& statement);

/// Makes timetables for one body. They point into it.
class Timetabler {
 public:
  Timetabler(const LoopBody& body, std::span<const Freedom> freedoms, Cluster cluster);

  [[nodiscard]] const Cluster& cluster() const { return cluster_; }
  [[nodiscard]] Timetable make(const Mapping& mapping);

 private:
  using Loads = std::array<double, kMostClusterTiles>;

  const Slice& slice(size_t statement, const std::vector<Run>& trips);
  std::vector<std::vector<Part>> parts_of(const Mapping& mapping);
  std::vector<Part> split(size_t statement, const Assignment& assignment);
  std::vector<Part> follow(size_t statement, std::vector<TileSet>& readers);

  const LoopBody& body_;
  std::span<const Freedom> freedoms_;
  Cluster cluster_;
  std::vector<AccessMap> maps_;
  std::vector<WordId> ids_;  // of each word, in the body's arrays laid end to end
  std::vector<Hull> arrays_;
  std::vector<Int> array_origins_;
  std::map<std::pair<size_t, std::vector<Run>>, Slice> slices_;
  Int work_ = 0;
};

}  // namespace tandem::grid::plan

// A plan being put together, piece after piece, and where each live word of its source is
// meanwhile.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "grid/plan/routing.h"

namespace tandem::grid::plan {

/// A source's tapes, as two arrays after its own words.
struct TapeArrays {
  Int first_input = 0;
  Int inputs = 0;
  Int outputs = 0;

  [[nodiscard]] Int first_output() const { return first_input + inputs; }
  [[nodiscard]] Int end() const { return first_output() + outputs; }

  /// Where work goes that has no better place: at the median port, above any rows the input fills.
  [[nodiscard]] Tile centre() const;
};

/// Source words that each of some tiles must hold, at `addresses`.
struct Demand {
  std::vector<Tile> tiles;
  std::vector<Int> words;
  std::vector<Int> addresses;  ///< empty where each word is wanted at its own address
};

/// The first tile that `accept` takes, in order of distance from `near`, from `first_row` up.
template <typename Accept>
[[nodiscard]] Tile nearest_tile(Tile near, int first_row, Accept&& accept);

/// A piece is added by reserve(), deliver(), add() and settle(), in that order.
class Assembly {
 public:
  /// Starts by receiving the whole input, at all ports at once. Words from `words` on are free.
  Assembly(const TapeArrays& tapes, Int words);

  [[nodiscard]] Tile centre() const { return centre_; }
  [[nodiscard]] Tile home_of(Int word) const { return tile_numbered(homes_[word].tile); }

  /// The words delivered so far, once for each tile: what a plan takes time and memory by.
  [[nodiscard]] Int delivered() const { return delivered_; }

  /// Sets aside cells for the next piece. Words that are in its way will be moved out.
  void reserve(Tile tile, Int cells) { reserved_[tile_number(tile)] += cells; }

  /// The same on the nearest tile that has the cells free.
  Tile reserve_near(Tile near, Int cells);

  /// Adds the exchanges that meet the demands. A word wanted by one tile lives there from now on.
  void deliver(std::span<const Demand> demands);

  /// The index of a kernel, which is added the first time that it is named.
  size_t kernel(CodeView code);

  void add(Phase phase) { plan_.body.push_back(std::move(phase)); }

  /// Records where a word's value now is.
  void settle(Int word, Tile tile, Int address);

  /// Records that `word` now has the value of `original`, which is not needed under its own name.
  void rename(Int word, Int original);

  /// Records that a word's value is dead.
  void release(Int word);

  /// Sends the output, and returns the plan without its cells.
  [[nodiscard]] Plan finish() &&;

 private:
  static constexpr std::int32_t kNowhere = -1;

  struct Home {
    std::int32_t tile = kNowhere;
    std::int32_t address = 0;
  };

  static Tile tile_numbered(int number) { return {number % kColumns, number / kColumns}; }
  [[nodiscard]] Int room_on(int tile) const {
    return kTileWords - residents_[tile] - reserved_[tile];
  }
  [[nodiscard]] std::vector<bool> words_in_place(std::span<const Demand> demands);
  void make_room(std::span<const Demand> demands);
  void add_exchanges(std::span<const Demand> demands);
  Tape tape_phase(Op op, Int count);

  TapeArrays tapes_;
  Tile centre_;
  Plan plan_;
  std::map<const Statement*, size_t> kernels_;
  std::vector<Home> homes_;
  Int delivered_ = 0;
  std::vector<Int> residents_ = std::vector<Int>(kTiles);
  std::vector<Int> reserved_ = std::vector<Int>(kTiles);
};

/// Thrown when the grid has no room for a plan, or it grows too large. The caller tries another.
struct NoRoom : std::exception {};

template <typename Accept>
Tile nearest_tile(Tile near, int first_row, Accept&& accept) {
  for (int links = 0; links < kColumns + kRows; ++links) {
    for (int row = std::max(near.j - links, first_row); row <= near.j + links; ++row) {
      const int across = links - gap(row, near.j);
      for (const int column : {near.i - across, near.i + across}) {
        if (on_grid({column, row}) && accept(Tile{column, row})) return {column, row};
      }
    }
  }
  throw NoRoom();
}

}  // namespace tandem::grid::plan

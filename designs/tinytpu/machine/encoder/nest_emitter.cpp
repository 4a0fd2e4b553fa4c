// Turns a nest into a program. For `M2>N4>K4 rows=8`, with the default knobs:
//
//   load all of B
//   loop M:  load 8 rows of A
//     loop N:  mm, then a loop of three accumulating mm, then mvout
//
// With PREDICATED_ACC a K loop may stand anywhere. Every tile inside the outermost one then has
// its own accumulator rows, and the loops around those tiles run again to drain them.
#include "gemm.h"

namespace tinytpu {
namespace {

using tandem::Loop;
using tandem::Rank;
using Loops = std::span<const Loop>;

bool has_rank(Loops loops, Rank rank) {
  for (const Loop& loop : loops) {
    if (loop.rank == rank) return true;
  }
  return false;
}

int trips_of(Loops loops, Rank rank) {
  int trips = 1;
  for (const Loop& loop : loops) trips *= loop.rank == rank ? loop.factor : 1;
  return trips;
}

/// A nest ends with the rows of one multiply and the two sides of the tile.
constexpr size_t kIntrinsicLoops = 3;

Loops outer_loops(const tandem::Nest& nest) {
  return nest.loops().first(nest.depth - kIntrinsicLoops);
}

int rows_of(const tandem::Nest& nest) {
  return trips_of(nest.loops().last(kIntrinsicLoops), Rank::M);
}

/// Whether some `outer` loop has an `inner` loop inside it.
bool encloses(Loops loops, Rank outer, Rank inner) {
  for (size_t i = 0; i < loops.size(); ++i) {
    if (loops[i].rank == outer) return has_rank(loops.subspan(i + 1), inner);
  }
  return false;
}

/// The loops before the first K loop.
Loops outside_k(Loops loops) {
  size_t count = 0;
  while (count < loops.size() && loops[count].rank != Rank::K) ++count;
  return loops.first(count);
}

/// Where a tile lies, as sums over the indices of the open loops, innermost first.
struct Position {
  Field row;          ///< of A and C
  Field k_tile;       ///< column block of A
  Field n_tile;       ///< column block of B and C
  Field accumulator;  ///< row of ar
  int k_levels = 0;   ///< a mask of the K loops
};

class NestEmitter {
 public:
  NestEmitter(const Machine& machine, const Gemm& gemm, Loops loops, int rows)
      : machine_(machine), gemm_(gemm), rows_(rows) {
    for (const Loop& loop : loops) {
      // Without predication the K loop is part of the tile, with its first trip peeled.
      if (loop.rank != Rank::K || machine.predicated_acc) loops_.push_back(loop);
    }
    // Under an M or K loop, a block of B loaded on demand would be loaded more than once.
    b_on_demand_ =
        machine.overlap_loads && !has_rank(loops_, Rank::M) && !encloses(loops_, Rank::K, Rank::N);
  }

  Text emit() {
    if (!has_rank(loops_, Rank::M)) load_a({});
    if (!b_on_demand_) {
      load_b(text_.loop(gemm_.n_tiles));
      text_.endloop();
    } else if (!has_rank(loops_, Rank::N)) {
      load_b(0);
    }

    const size_t first_k = outside_k(loops_).size();
    Position outer;
    for (size_t i = 0; i < first_k; ++i) open_with_loads(i, outer);
    const int outer_depth = text_.depth();

    Position tile = outer;
    for (size_t i = first_k; i < loops_.size(); ++i) open_with_loads(i, tile);
    multiply(tile);
    text_.close_to(outer_depth);

    for (size_t i = first_k; i < loops_.size(); ++i) {
      if (loops_[i].rank != Rank::K) open(i, outer);
    }
    drain(outer);
    text_.close_to(0);
    return text_.take();
  }

 private:
  [[nodiscard]] Loops inside(size_t i) const { return Loops(loops_).subspan(i + 1); }

  void open(size_t i, Position& at) {
    const Rank rank = loops_[i].rank;
    const int level = text_.depth();
    const Field index = text_.loop(loops_[i].factor);
    const Field tiles = index * trips_of(inside(i), rank);
    if (rank == Rank::K) {
      at.k_tile = tiles + at.k_tile;
      at.k_levels |= 1 << level;
      return;
    }
    if (rank == Rank::M) at.row = tiles * rows_ + at.row;
    if (rank == Rank::N) at.n_tile = tiles + at.n_tile;
    if (i > outside_k(loops_).size()) {
      const int tiles_inside = trips_of(inside(i), Rank::M) * trips_of(inside(i), Rank::N);
      at.accumulator = index * (tiles_inside * rows_) + at.accumulator;
    }
  }

  void open_with_loads(size_t i, Position& at) {
    open(i, at);
    const Rank rank = loops_[i].rank;
    if (has_rank(inside(i), rank)) return;
    if (rank == Rank::M) load_a(at.row);
    if (rank == Rank::N && b_on_demand_) load_b(at.n_tile);
  }

  void load_a(const Field& row) {
    const Field block = text_.loop(gemm_.k_tiles);
    const Field to = block * machine_.max_dim;
    text_.add({.op = Op::dma_ld, .f0 = kToVr, .f1 = row, .f2 = block, .f3 = to, .nr = rows_});
    text_.endloop();
  }

  void load_b(const Field& block) {
    const Field to = block * machine_.max_dim;
    const int rows = gemm_.k_tiles * machine_.lanes;
    text_.add({.op = Op::dma_ld, .f0 = kFromB, .f2 = block, .f3 = to, .nr = rows});
  }

  void multiply(const Position& at) {
    const auto add = [&](Op op, const Field& k_tile, int f2) {
      text_.add({.op = op,
                 .f0 = k_tile * machine_.max_dim,
                 .f1 = at.accumulator,
                 .f2 = f2,
                 .f3 = at.n_tile * machine_.max_dim + k_tile * machine_.lanes,
                 .nr = rows_});
    };
    if (machine_.predicated_acc) return add(Op::mmp, at.k_tile, at.k_levels);
    add(Op::mm, 0, 0);
    if (k_trips_ > 1) {
      add(Op::mm, 1 + text_.loop(k_trips_ - 1), 1);
      text_.endloop();
    }
  }

  void drain(const Position& at) {
    const Field& sums = at.accumulator;
    if (gemm_.relu) text_.add({.op = Op::vrelu, .f0 = sums, .f1 = sums, .nr = rows_});
    text_.add({.op = Op::mvout, .f0 = sums, .f1 = at.row, .f2 = at.n_tile, .nr = rows_});
  }

  const Machine& machine_;
  Gemm gemm_;
  int rows_;
  int k_trips_ = gemm_.k_tiles;
  std::vector<Loop> loops_;
  bool b_on_demand_ = false;
  TextBuilder text_;
};

}  // namespace

const char* obstacle_to(const Machine& machine, const tandem::Nest& nest) {
  if (nest.depth < kIntrinsicLoops) return "intrinsic";
  const Loops intrinsic = nest.loops().last(kIntrinsicLoops);
  if (trips_of(intrinsic, Rank::K) != machine.lanes ||
      trips_of(intrinsic, Rank::N) != machine.lanes || rows_of(nest) > kMaxCount) {
    return "intrinsic";
  }

  const Loops loops = outer_loops(nest);
  const bool can_peel = outside_k(loops).size() + 1 >= loops.size();
  if (!can_peel && !machine.predicated_acc) return "acc-peel";
  if (encloses(loops, Rank::N, Rank::M)) return "emitter";
  return nullptr;
}

Text gemm_from_nest(const Machine& machine, const Gemm& gemm, const tandem::Nest& nest) {
  return NestEmitter(machine, gemm, outer_loops(nest), rows_of(nest)).emit();
}

}  // namespace tinytpu

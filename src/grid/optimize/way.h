// The ways in which a piece of a program can run on the grid.
//
// Estimates only steer the choice between them. Every cost that is reported comes from
// score_plan().
#pragma once

#include <memory>

#include "grid/optimize/assembly.h"
#include "grid/optimize/loop_body.h"

namespace tandem::grid::plan {

struct Estimate {
  double energy_fj = 0;
  double cycles = 0;

  [[nodiscard]] double price(double fj_per_cycle) const {
    return energy_fj + fj_per_cycle * cycles;
  }

  Estimate& operator+=(const Estimate& other) {
    energy_fj += other.energy_fj;
    cycles += other.cycles;
    return *this;
  }
  friend Estimate operator+(Estimate a, const Estimate& b) { return a += b; }
  friend Estimate operator*(const Estimate& a, double times) {
    return {a.energy_fj * times, a.cycles * times};
  }
};

/// Typical energies: of one link, and of a copy's two cells.
inline constexpr double kLinkFj = access_energy(1, 0);
inline constexpr double kCopyFj = 160;

/// The energy of a tile's accesses when the most used word has the cheapest cell.
[[nodiscard]] double local_energy(std::vector<double> counts);
[[nodiscard]] double local_energy(std::span<const Use> uses);

/// The cost of bringing the words that `uses` read to the centre.
[[nodiscard]] Estimate gathering(std::span<const Use> uses, const Assembly& assembly);

/// Some top-level statements, and what they do to each word, in ascending order.
struct Piece {
  Code code;
  std::vector<Use> uses;
};

/// One method, with a choice of sizes or splits. It refers to its piece, which must outlive it.
class Way {
 public:
  virtual ~Way() = default;

  /// One for each choice, given where the piece's inputs now are.
  [[nodiscard]] virtual std::vector<Estimate> estimates(const Assembly& assembly) const = 0;

  /// Of the fastest choice, with its inputs at hand.
  [[nodiscard]] virtual double fewest_cycles() const = 0;

  /// Adds the piece to the plan, and settles every word that it writes.
  virtual void add_to(Assembly& assembly, size_t choice) const = 0;
};

// Each of these gives nothing where its method does not apply or does not fit.

/// The whole piece on the centre tile.
[[nodiscard]] std::unique_ptr<Way> on_one_tile(const Piece& piece);

/// A loop that only copies input words costs nothing: they stay at their ports until they are used.
[[nodiscard]] std::unique_ptr<Way> by_renaming(const Piece& piece);

/// A loop of independent trips, dealt out to tiles that lie near what each trip reads.
[[nodiscard]] std::unique_ptr<Way> spread_out(const Piece& piece, const AccessMap& map);

/// A loop whose trips run in order, each one shared among a cluster of tiles. `effort` bounds the
/// search for good splits, in words looked at.
[[nodiscard]] std::unique_ptr<Way> in_lockstep(const Piece& piece, LoopBody body, Tile centre,
                                               Int effort);

}  // namespace tandem::grid::plan

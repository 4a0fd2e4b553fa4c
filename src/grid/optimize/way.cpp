#include "grid/optimize/way.h"

#include <algorithm>

#include "grid/plan/cell_map.h"

namespace tandem::grid::plan {
namespace {

class OnOneTile : public Way {
 public:
  explicit OnOneTile(const Piece& piece)
      : piece_(piece),
        own_{local_energy(piece.uses), static_cast<double>(work_of(piece.code).accesses)} {}

  [[nodiscard]] std::vector<Estimate> estimates(const Assembly& assembly) const override {
    return {own_ + gathering(piece_.uses, assembly)};
  }

  [[nodiscard]] double fewest_cycles() const override { return own_.cycles; }

  void add_to(Assembly& assembly, size_t /*choice*/) const override {
    const Tile tile = assembly.centre();
    Demand demand{.tiles = {tile}};
    for (const Use& use : piece_.uses) {
      if (use.exposed) demand.words.push_back(use.word);
    }
    assembly.reserve(tile, std::ssize(piece_.uses));
    assembly.deliver({&demand, 1});
    assembly.add({Compute{{{.tile = tile, .kernel = assembly.kernel(piece_.code)}}}});
    for (const Use& use : piece_.uses) {
      if (use.written) assembly.settle(use.word, tile, use.word);
    }
  }

 private:
  const Piece& piece_;
  Estimate own_;
};

class ByRenaming : public Way {
 public:
  explicit ByRenaming(const Piece& piece) : piece_(piece) {}

  [[nodiscard]] std::vector<Estimate> estimates(const Assembly& /*assembly*/) const override {
    return {Estimate{}};
  }

  [[nodiscard]] double fewest_cycles() const override { return 0; }

  void add_to(Assembly& assembly, size_t /*choice*/) const override {
    std::vector<Int> trips;
    for_each_run(piece_.code, trips, [&](const Statement& copy, std::span<const Int> at) {
      const auto word = [&](const Address& a) { return a.word + shift(a.strides, at); };
      assembly.rename(word(copy.operands[1]), word(copy.operands[0]));
    });
  }

 private:
  const Piece& piece_;
};

}  // namespace

double local_energy(std::vector<double> counts) {
  std::ranges::sort(counts, std::greater{});
  const std::span<const int> energies = energy_by_rank();
  double total = 0;
  for (size_t rank = 0; rank < counts.size(); ++rank) {
    total += counts[rank] * energies[std::min(rank, energies.size() - 1)];
  }
  return total;
}

double local_energy(std::span<const Use> uses) {
  std::vector<double> counts;
  for (const Use& use : uses) counts.push_back(static_cast<double>(use.count));
  return local_energy(std::move(counts));
}

Estimate gathering(std::span<const Use> uses, const Assembly& assembly) {
  Estimate total;
  for (const Use& use : uses) {
    const int links =
        use.exposed ? links_between(assembly.home_of(use.word), assembly.centre()) : 0;
    if (links > 0) total += {kLinkFj * links + kCopyFj, 2};
  }
  return total;
}

std::unique_ptr<Way> on_one_tile(const Piece& piece) {
  return piece.uses.size() <= kTileWords ? std::make_unique<OnOneTile>(piece) : nullptr;
}

std::unique_ptr<Way> by_renaming(const Piece& piece) { return std::make_unique<ByRenaming>(piece); }

}  // namespace tandem::grid::plan

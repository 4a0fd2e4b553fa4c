// The wire checker's view of the mesh: who is on each link and in each waiting place, and when.
#pragma once

#include <fmt/format.h>

#include <map>

#include "grid/wire_checker.h"

namespace tandem::grid::wire {

template <class... Args>
[[noreturn]] void illegal(Tile tile, Cycle cycle, fmt::format_string<Args...> format,
                          Args&&... args) {
  throw IllegalSchedule(fmt::format("tile ({},{}), cycle {}: {}", tile.i, tile.j, cycle,
                                    fmt::format(format, std::forward<Args>(args)...)));
}

/// A directed link. A port is the tile under its column, in row -1.
struct Link {
  Tile from;
  Tile to;
  auto operator<=>(const Link&) const = default;
};

/// Along the row, then along the column.
[[nodiscard]] std::vector<Link> route(Tile from, Tile to);
[[nodiscard]] std::vector<Link> retraced(std::vector<Link> links);

/// A word on a link, and then in the place at its end.
struct Crossing {
  Cycle enters = 0;
  Cycle moves_on = 0;
  bool is_request = false;  // on its last link, so it may wait in the owner's pending place instead
};

/// A use of a tile's pending place.
struct Wait {
  Tile owner;
  Cycle from = 0;
  Cycle until = 0;
};

class Network {
 public:
  /// A word that is not `served` by a scratch is taken as soon as it arrives.
  void add_word(Tile issuer, const std::vector<Link>& links, const std::vector<Cycle>& enters,
                std::optional<Cycle> served, bool is_request);
  void add_wait(const Wait& wait) { waits_.push_back(wait); }

  /// Holds all that was added to rules 3 and 4, and forgets it.
  void settle() {
    check_links();
    check_pending_places();
  }

  [[nodiscard]] Uint128 energy_fj() const { return energy_fj_; }

 private:
  void check_links();
  void check_pending_places();

  std::map<Link, std::vector<Crossing>> crossings_;
  std::vector<Wait> waits_;
  Uint128 energy_fj_ = 0;
};

}  // namespace tandem::grid::wire

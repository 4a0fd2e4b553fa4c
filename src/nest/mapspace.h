#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tandem/nest.h"
#include "tandem/workload.h"

namespace tandem {

/// Every nest of one workload for one tile. It is the same for every candidate, and nothing in it
/// is pruned. Its methods may be called from several threads.
class Mapspace {
 public:
  virtual ~Mapspace() = default;

  [[nodiscard]] virtual uint64_t size() const = 0;
  [[nodiscard]] virtual Nest at(uint64_t index) const = 0;

  /// The nest string, which differs for every nest.
  [[nodiscard]] virtual std::string name(const Nest& nest) const = 0;

  /// The exact words that a nest moves through the A, B and C ports. It leads the static order,
  /// (port words, issues, program words, nest string); a mapspace that does not rank by it says 0.
  [[nodiscard]] virtual uint64_t port_words(const Nest& /*nest*/) const { return 0; }

  /// The nest that must encode to the hand-written program, if this mapspace has one.
  [[nodiscard]] virtual std::optional<Nest> canonical() const { return std::nullopt; }
};

/// Bytes in a word of each data port.
struct PortBytes {
  int64_t a = 4;
  int64_t b = 4;
  int64_t c = 4;
};

/// The names that design.toml may give.
[[nodiscard]] const std::vector<std::string>& mapspace_names();

/// Throws InputError if the mapspace cannot express the workload with this tile.
[[nodiscard]] std::unique_ptr<Mapspace> make_mapspace(std::string_view name,
                                                      const Workload& workload, Tile tile,
                                                      PortBytes ports);

}  // namespace tandem

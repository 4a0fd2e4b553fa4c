// What a machine's encoder implements. Every .cpp file in machine/encoder/ is compiled as C++23 and
// linked into one program, which runs in a sandbox and never sees an operand's value.
#pragma once

#include <expected>
#include <memory>

#include "tandem/knobs.h"
#include "tandem/nest.h"
#include "tandem/workload.h"

namespace tandem {

struct Program {
  /// Placed at address 0 of the program port and followed by zeros. Tandem counts its 8-byte words.
  std::vector<uint8_t> image;
  int64_t issues = 0;  ///< instructions executed; it only ranks nests
};

struct Refusal {
  std::string cause;   ///< a short label, such as "imem"; refusals are counted by it
  int64_t needed = 0;  ///< where a limit refused: the size that this program would need
  int64_t limit = 0;   ///< and the size that the machine has
  std::string detail;  ///< optional words for a person; leave it empty where speed matters
};

using Answer = std::expected<Program, Refusal>;

/// A refusal's label and what it means, for `tandem map` to explain.
struct Cause {
  std::string name;
  std::string meaning;
};

class Encoder {
 public:
  virtual ~Encoder() = default;

  [[nodiscard]] virtual Tile tile() const = 0;
  [[nodiscard]] virtual std::vector<Cause> causes() const = 0;

  /// The program that computes `workload` by following `nest`, or why there is none.
  [[nodiscard]] virtual Answer encode(const Workload& workload, const Layout& layout,
                                      const Nest& nest) const = 0;

  /// The author's own program. Needed if design.toml says `hand_written = true`.
  [[nodiscard]] virtual Answer hand_written(const Workload& /*workload*/,
                                            const Layout& /*layout*/) const {
    return std::unexpected(Refusal{.cause = "no-hand-written-program"});
  }

  /// Validates and assembles a symbolic program. Needed if the design has a reference/.
  [[nodiscard]] virtual Answer assemble(std::string_view /*text*/) const {
    return std::unexpected(Refusal{.cause = "no-assembler"});
  }

  /// An image for people, one instruction a line. It is used only in messages.
  [[nodiscard]] virtual std::string listing(std::span<const uint8_t> /*image*/) const { return {}; }
};

/// Defined by the machine. Throwing a std::exception rejects the candidate with its message.
std::unique_ptr<Encoder> make_encoder(const KnobValues& knobs);

}  // namespace tandem

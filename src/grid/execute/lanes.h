// Decides, from addresses alone, whether a loop's trips can run side by side as the lanes of
// vectors.
//
// Each lane runs the whole body in order, inner loops included, so nothing is reassociated. What
// the trips share as scratch (an accumulator, a row buffer) each lane gets a copy of:
//
//   for b: for h: { acc = 0; for f: acc += x[b][f] * w[f][h]; y[b][h] = acc }
//   for h in lanes: for b: { acc[lane] = 0; for f: acc[lane] += x[b][f] * w[f][h]; y[b][h] =
//   acc[lane] }
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "grid/program.h"

namespace tandem::grid {

/// Words that the lanes work on in a buffer of their own, with one row for each word and one column
/// for each lane.
struct Window {
  std::uint32_t anchor = 0;  // an operand that moves with the window in the outer loops
  std::int64_t first =
      0;  // the address of row 0 for the first lane, on the outer loops' first trips
  std::int64_t spacing = 1;      // words from one row to the next
  std::int64_t lane_stride = 0;  // words from one lane to the next; 0 for shared scratch
  std::int64_t rows = 0;
  std::int64_t rows_used = 0;
  std::vector<std::uint32_t> loaded;  // rows to fill before the body
  std::vector<std::uint32_t>
      stored;  // rows to write back; of shared scratch, only the loop's last lane
};

/// How the lanes reach one operand.
struct Binding {
  enum class Kind : std::uint8_t {
    uniform,  // one word that all read
    direct,   // consecutive words of memory
    window,
  };
  Kind kind = Kind::uniform;
  std::uint32_t window = 0;
};

struct LaneLoop {
  NodeId head = 0;  // the outermost loop replaced
  NodeId lane = 0;  // the loop whose trips are lanes; those from `head` down to it move inside it
  std::vector<Window> windows;
  std::vector<Binding> bindings;  // for the operands under `head`, in order
};

/// `program` is flattened, and `lane` is `head` or nested in it with nothing beside it. Gives
/// nothing if the trips depend on each other, or if finding out would take tables or walks longer
/// than `budget`.
[[nodiscard]] std::optional<LaneLoop> analyse_lanes(const Program& program, NodeId head,
                                                    NodeId lane, std::int64_t budget);

}  // namespace tandem::grid

// Picks which loops run as lanes. The estimates here only steer speed: every choice gives the same
// bits.
#pragma once

#include <cstdint>
#include <map>

#include "grid/execute/lanes.h"
#include "grid/execute/strategy.h"

namespace tandem::grid {

/// Strips of lanes are a multiple of this, which is the widest vector.
inline constexpr std::int64_t kLaneBlock = 16;

struct LaneChoice {
  LaneLoop loop;
  std::int64_t width = 0;  // lanes that go through the body together
  bool threaded = false;
};

/// By head loop. A choice inside another chosen loop is to be ignored.
using LaneChoices = std::map<NodeId, LaneChoice>;

[[nodiscard]] LaneChoices choose_lanes(const Program& flat, Strategy strategy);

/// Whether a node and the next one in its body are `t = a * b; sum = sum + t`.
[[nodiscard]] bool adds_product(const Program& flat, NodeId node);

/// Whether a loop is `t = a * b; sum = sum + t`, with `t` and `sum` fixed and apart from all else,
/// so that the sum can stay in a register.
[[nodiscard]] bool is_dot_product(const Program& flat, NodeId loop);

}  // namespace tandem::grid

// A concrete schedule: each instruction, with the cycle of every access and of every word on every
// link.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "grid/operation.h"

namespace tandem::grid {

/// Counted from 0. A program's time can pass 2^64.
using Cycle = Uint128;

struct TraceAccess {
  Location at;
  Cycle slot = 0;  // when its tile serves it

  /// For each word that crosses links, the cycle at which it enters each: request then reply for a
  /// remote read, address then data for a remote write, and a tape word with its port link.
  std::vector<std::vector<Cycle>> words;
};

struct TraceLine {
  Tile tile;
  Op op = Op::set;
  Predicate predicate = Predicate::lt;
  Word imm = 0;
  std::vector<TraceAccess> accesses;  // the sources, then the destination
};

/// Takes lines one at a time, each tile's in its program order. Returns false to stop.
using TraceSink = std::function<bool(const TraceLine&)>;

/// Appends the line as JSON, with a newline.
void append_json(std::string& out, const TraceLine& line);

}  // namespace tandem::grid

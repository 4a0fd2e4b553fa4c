#include "grid/serial_trace.h"

#include <numeric>

#include "grid/placement.h"
#include "grid/score.h"

namespace tandem::grid {
namespace {

/// An instruction, and the trip of each loop around it.
struct Position {
  NodeId node = 0;
  std::vector<std::uint64_t> trips;
  bool is_second_line = false;  // of a recv or send
};

/// Lines in one trip of each loop, or in each instruction; 0 for what never runs.
std::vector<std::uint64_t> lines_per_trip(const Program& program) {
  std::vector<std::uint64_t> lines(program.nodes.size());
  for (auto id = lines.size(); id-- > 0;) {
    const Node& node = program.nodes[id];
    if (node.runs == 0) continue;
    if (!node.is_loop()) lines[id] = uses_tape(node.op) ? 2 : 1;
    if (node.parent != kNoNode) lines[node.parent] += lines[id] * (node.is_loop() ? node.count : 1);
  }
  return lines;
}

Position find_line(const Program& program, const std::vector<std::uint64_t>& lines,
                   std::uint64_t line) {
  Position position;
  for (NodeId& id = position.node;;) {
    const Node& node = program.nodes[id];
    const std::uint64_t total = lines[id] * (node.is_loop() ? node.count : 1);
    if (line >= total) {
      line -= total;
      id = node.end;
    } else if (node.is_loop()) {
      position.trips.push_back(line / lines[id]);
      line %= lines[id];
      ++id;
    } else {
      position.is_second_line = line == 1;
      return position;
    }
  }
}

/// A program of all that runs before `position`. Each loop around it becomes a loop of its finished
/// trips, followed by the start of its body with the variable fixed.
Program program_before(const Program& program, const Position& position) {
  Program before{.regions = program.regions, .names = program.names};
  const auto append = [&](NodeId first, NodeId end, std::size_t fixed_loops) {
    const auto shift = static_cast<NodeId>(before.nodes.size()) - first;
    for (Node node : std::span(program.nodes).subspan(first, end - first)) {
      const auto operands = program.operands_of(node);
      node.end += shift;
      node.start = 0;
      node.first_operand = static_cast<std::uint32_t>(before.operands.size());
      before.nodes.push_back(node);
      for (const Operand& operand : operands) {
        Operand& copy = before.operands.emplace_back(
            Operand{.offset = operand.address - program.regions[operand.region].first_address,
                    .region = operand.region,
                    .first_term = static_cast<std::uint32_t>(before.terms.size())});
        if (node.runs == 0) continue;
        for (const Term& term : program.terms_of(operand)) {
          const std::size_t depth = program.nodes[term.loop].depth;
          if (depth < fixed_loops) {
            copy.offset += term.coefficient * static_cast<std::int64_t>(position.trips[depth]);
          } else {
            before.terms.push_back(term);
            ++copy.term_count;
          }
        }
      }
    }
    return first + shift;
  };
  NodeId next = 0;
  for (std::size_t depth = 0; const NodeId loop : program.loops_around(position.node)) {
    append(next, loop, depth);
    const NodeId finished = append(loop, program.nodes[loop].end, depth);
    before.nodes[finished].count = position.trips[depth++];
    next = loop + 1;
  }
  append(next, position.node, position.trips.size());
  link(before);
  return before;
}

class Tracer {
 public:
  Tracer(const Program& program, const TraceSink& sink)
      : program_(program), sink_(sink), lines_(lines_per_trip(program)) {}

  void run(std::uint64_t first) {
    Position position = find_line(program_, lines_, first);
    const Program before = program_before(program_, position);
    now_ = cost_of(before).cycles;
    received_ = before.input_words;
    sent_ = before.output_words;
    skip_line_ = position.is_second_line;
    trips_ = std::move(position.trips);
    for (NodeId id = position.node; id != kNoNode && !stopped_; id = next_after(id))
      trace_instruction(program_.nodes[id]);
  }

 private:
  NodeId next_after(NodeId id) {
    NodeId loop = program_.nodes[id].parent;
    for (++id;;) {
      const auto end =
          loop == kNoNode ? static_cast<NodeId>(program_.nodes.size()) : program_.nodes[loop].end;
      if (id == end) {
        if (loop == kNoNode) return kNoNode;
        if (++trips_.back() < program_.nodes[loop].count) {
          id = loop + 1;
        } else {
          trips_.pop_back();
          loop = program_.nodes[loop].parent;
        }
      } else if (lines_[id] == 0) {
        id = program_.nodes[id].end;
      } else if (program_.nodes[id].is_loop()) {
        trips_.push_back(0);
        loop = id++;
      } else {
        return id;
      }
    }
  }

  static Location stage_for(std::uint64_t tape_word) {
    return {.tile = {.i = static_cast<int>(tape_word % kColumns), .j = 0}, .cell = kStage};
  }

  void trace_instruction(const Node& node) {
    std::array<Location, 4> cells;
    std::size_t count = 0;
    if (node.op == Op::recv) {
      cells.at(count++) = stage_for(received_++);
      trace_port(Op::recv, cells[0]);
    }
    for (const Operand& operand : program_.operands_of(node))
      cells.at(count++) = location_of(program_.address_of(operand, trips_));
    if (node.op == Op::send) cells.at(count++) = stage_for(sent_++);

    line_.tile = kCentre;
    line_.op = uses_tape(node.op) ? Op::copy : node.op;
    line_.predicate = node.predicate;
    line_.imm = node.imm;
    line_.accesses.resize(count);
    for (std::size_t index = 0; index < count; ++index)
      time_access(line_.accesses[index], cells.at(index), index + 1 == count);
    emit();
    if (node.op == Op::send) trace_port(Op::send, cells[1]);
  }

  void time_access(TraceAccess& access, Location at, bool is_write) {
    const auto links = static_cast<std::size_t>(links_between(kCentre, at.tile));
    access.at = at;
    access.slot = now_ + links + (is_write && links > 0 ? 1 : 0);
    access.words.resize(links > 0 ? 2 : 0);
    for (Cycle departure = now_; std::vector<Cycle>& word : access.words) {
      word.resize(links);
      std::ranges::iota(word, departure);
      departure = (is_write ? now_ : access.slot) + 1;
    }
    now_ = access.slot + 1 + (is_write ? 0 : links);
  }

  void trace_port(Op op, Location stage) {
    const Cycle on_link = op == Op::recv ? now_ : now_ + 1;
    line_ = {.tile = stage.tile,
             .op = op,
             .accesses = {
                 {.at = stage, .slot = op == Op::recv ? now_ + 1 : now_, .words = {{on_link}}}}};
    now_ += 2;
    emit();
  }

  void emit() {
    if (!std::exchange(skip_line_, false) && !stopped_) stopped_ = !sink_(line_);
  }

  const Program& program_;
  const TraceSink& sink_;
  std::vector<std::uint64_t> lines_;
  std::vector<std::uint64_t> trips_;
  Cycle now_ = 0;
  std::uint64_t received_ = 0;
  std::uint64_t sent_ = 0;
  bool skip_line_ = false;
  bool stopped_ = false;
  TraceLine line_;  // reused, to keep its buffers
};

}  // namespace

void trace_program(const Program& program, Uint128 first, const TraceSink& sink) {
  if (first >= program.instructions + program.input_words + program.output_words) return;
  Tracer(program, sink).run(static_cast<std::uint64_t>(first));
}

}  // namespace tandem::grid

#include "grid/execute/flatten.h"

namespace tandem::grid {
namespace {

/// What one trip of a loop, or one instruction, runs.
struct Work {
  std::uint64_t instructions = 0;
  std::uint64_t received = 0;
  std::uint64_t sent = 0;
};

std::vector<Work> work_per_trip(const Program& program) {
  std::vector<Work> work(program.nodes.size());
  for (auto id = static_cast<NodeId>(program.nodes.size()); id-- > 0;) {
    const Node& node = program.nodes[id];
    if (node.runs == 0) continue;
    if (!node.is_loop()) {
      work[id] = {.instructions = 1,
                  .received = node.op == Op::recv ? 1U : 0U,
                  .sent = node.op == Op::send ? 1U : 0U};
    }
    if (node.parent == kNoNode) continue;
    const std::uint64_t trips = node.is_loop() ? node.count : 1;
    work[node.parent].instructions += trips * work[id].instructions;
    work[node.parent].received += trips * work[id].received;
    work[node.parent].sent += trips * work[id].sent;
  }
  return work;
}

class Flattener {
 public:
  explicit Flattener(const Program& source)
      : source_(source), work_(work_per_trip(source)), renamed_(source.nodes.size(), kNoNode) {
    flat_.nodes.reserve(source.nodes.size());
    flat_.operands.reserve(source.operands.size());
  }

  Program run() && {
    const auto first_input = static_cast<std::uint64_t>(source_.words) + 1;
    copy_body(0, static_cast<NodeId>(source_.nodes.size()), first_input,
              first_input + source_.input_words);
    flat_.words =
        source_.words + static_cast<std::int64_t>(source_.input_words + source_.output_words);
    flat_.instructions = source_.instructions;
    return std::move(flat_);
  }

 private:
  /// `input` and `output` are the tapes' next addresses when every enclosing loop is on its first
  /// trip.
  void copy_body(NodeId first, NodeId end, std::uint64_t input, std::uint64_t output) {
    for (NodeId id = first; id < end; id = source_.nodes[id].end) {
      const Node& node = source_.nodes[id];
      if (work_[id].instructions == 0) continue;
      if (!node.is_loop()) {
        copy_instruction(node, input, output);
      } else if (node.count == 1) {
        copy_body(id + 1, node.end, input, output);
      } else {
        renamed_[id] = append(node);
        open_.push_back(id);
        copy_body(id + 1, node.end, input, output);
        open_.pop_back();
        flat_.nodes[renamed_[id]].end = static_cast<NodeId>(flat_.nodes.size());
      }
      const std::uint64_t trips = node.is_loop() ? node.count : 1;
      input += trips * work_[id].received;
      output += trips * work_[id].sent;
    }
  }

  NodeId append(Node node) {
    const auto id = static_cast<NodeId>(flat_.nodes.size());
    if (uses_tape(node.op)) node.op = Op::copy;
    node.depth = static_cast<std::uint8_t>(open_.size());
    node.parent = open_.empty() ? kNoNode : renamed_[open_.back()];
    node.end = id + 1;
    node.first_operand = static_cast<std::uint32_t>(flat_.operands.size());
    flat_.nodes.push_back(node);
    return id;
  }

  void copy_instruction(const Node& node, std::uint64_t input, std::uint64_t output) {
    append(node);
    if (node.op == Op::recv) append_tape_operand(input, &Work::received);
    for (const Operand& operand : source_.operands_of(node)) {
      append_operand(operand.address, [&](NodeId loop) { return source_.stride(operand, loop); });
    }
    if (node.op == Op::send) append_tape_operand(output, &Work::sent);
  }

  void append_tape_operand(std::uint64_t address, std::uint64_t Work::* per_trip) {
    append_operand(static_cast<std::int64_t>(address),
                   [&](NodeId loop) { return static_cast<std::int64_t>(work_[loop].*per_trip); });
  }

  template <class StrideIn>
  void append_operand(std::int64_t address, StrideIn stride_in) {
    Operand operand{.address = address,
                    .first_term = static_cast<std::uint32_t>(flat_.terms.size())};
    for (const NodeId loop : open_) {
      const std::int64_t stride = stride_in(loop);
      if (stride == 0) continue;
      flat_.terms.push_back({.coefficient = stride, .loop = renamed_[loop]});
      ++operand.term_count;
    }
    flat_.operands.push_back(operand);
  }

  const Program& source_;
  std::vector<Work> work_;
  std::vector<NodeId> renamed_;  // a source loop's id in the result
  std::vector<NodeId> open_;     // the source loops around the node being copied that are kept
  Program flat_;
};

}  // namespace

Program flatten(const Program& program) { return Flattener(program).run(); }

}  // namespace tandem::grid

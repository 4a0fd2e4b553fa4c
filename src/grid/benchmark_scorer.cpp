#include "grid/benchmark_scorer.h"

#include <fmt/format.h>

#include <vector>

namespace tandem::grid {
namespace {

/// Counts the visits of the benchmark's initialisation proof. That walks the program, but takes one
/// trip of a loop that moves no address, and stops once every word is written.
class VisitCounter {
 public:
  explicit VisitCounter(const Program& program)
      : program_(program),
        moves_(program.nodes.size()),
        written_(static_cast<std::size_t>(program.words) + 1),
        unwritten_(program.words) {
    for (const Term& term : program.terms) {
      if (term.coefficient != 0) moves_[term.loop] = true;
    }
  }

  [[nodiscard]] std::int64_t limit() const { return (2 * program_.words) + 100'000; }

  /// The node at which the limit is passed, if it is.
  std::optional<NodeId> walk(NodeId first, NodeId end) {
    for (NodeId id = first; id < end && unwritten_ > 0; id = program_.nodes[id].end) {
      const Node& node = program_.nodes[id];
      if (++visits_ > limit()) return id;
      if (has_destination(node.op))
        write(program_.address_of(program_.destination_of(node), trips_));
      if (!node.is_loop()) continue;
      const std::uint64_t count = moves_[id] ? node.count : std::min<std::uint64_t>(node.count, 1);
      for (trips_[node.depth] = 0; trips_[node.depth] < count && unwritten_ > 0;
           ++trips_[node.depth]) {
        if (walk(id + 1, node.end)) return id;
      }
    }
    return std::nullopt;
  }

 private:
  void write(std::int64_t address) {
    auto bit = written_[static_cast<std::size_t>(address)];
    if (!bit) --unwritten_;
    bit = true;
  }

  const Program& program_;
  std::vector<bool> moves_;
  std::vector<bool> written_;
  std::int64_t unwritten_;
  std::int64_t visits_ = 0;
  std::array<std::uint64_t, kMaxNesting> trips_{};
};

}  // namespace

std::optional<std::string> benchmark_scorer_objection(const Program& program) {
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    const Op op = program.nodes[id].op;
    if (op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor || op == Op::bit_not ||
        op == Op::abs) {
      return fmt::format("it lacks the opcode {:?}, used at {}", name_of(op), program.path_of(id));
    }
  }
  VisitCounter counter(program);
  const std::optional<NodeId> stop = counter.walk(0, static_cast<NodeId>(program.nodes.size()));
  if (!stop) return std::nullopt;
  return fmt::format(
      "its initialisation proof gives up after {} node visits, in {}; writing every word early in "
      "the program avoids that",
      counter.limit(), program.path_of(*stop));
}

}  // namespace tandem::grid

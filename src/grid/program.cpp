#include "grid/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "core/error.h"
#include "grid/placement.h"

namespace tandem::grid {
namespace {

using Wide = __int128;

class Linker {
 public:
  explicit Linker(Program& program)
      : program_(program), loop_named_(program.names.size(), kNoNode) {}

  void link_regions() {
    if (program_.regions.empty()) throw InputError("regions: a program needs at least one region");
    std::unordered_set<std::string_view> seen;
    program_.words = 0;
    for (Region& region : program_.regions) {
      const auto fail = [&](std::string_view key, const std::string& cause) {
        throw InputError(
            fmt::format("regions[{}].{}: {}", &region - program_.regions.data(), key, cause));
      };
      if (region.name.empty()) fail("name", "must not be empty");
      if (!seen.insert(region.name).second)
        fail("name", fmt::format("{:?} is declared twice", region.name));
      if (region.words < 1)
        fail("words", fmt::format("is {}, but must be at least 1", region.words));
      if (region.words > kMaxWords - program_.words) {
        fail("words", fmt::format("{} more words exceed the {} that the grid holds", region.words,
                                  kMaxWords));
      }
      region.first_address = program_.words + 1;
      program_.words += region.words;
    }
  }

  void link_body(NodeId first, NodeId end, NodeId parent, std::size_t depth, std::uint64_t runs) {
    for (NodeId id = first; id < end; id = program_.nodes[id].end) {
      Node& node = program_.nodes[id];
      node.parent = parent;
      node.depth = static_cast<std::uint8_t>(depth);
      node.runs = runs;
      if (node.is_loop()) {
        link_loop(id);
      } else {
        link_instruction(id);
      }
    }
  }

 private:
  [[noreturn]] static void fail(const std::string& path, std::string_view cause) {
    throw InputError(fmt::format("{}: {}", path, cause));
  }

  void link_loop(NodeId id) {
    const Node& loop = program_.nodes[id];
    const std::string& name = program_.names[loop.variable];
    if (loop.depth >= kMaxNesting)
      fail(program_.path_of(id), fmt::format("loops nest more than {} deep", kMaxNesting));
    if (name.empty()) fail(program_.path_of(id) + ".loop", "must not be empty");
    if (loop_named_[loop.variable] != kNoNode) {
      fail(program_.path_of(id) + ".loop",
           fmt::format("{:?} is already the variable of an enclosing loop", name));
    }
    if (loop.count > kMaxLoopCount) {
      fail(program_.path_of(id) + ".count",
           fmt::format("is {}, but must be in 0..{}", static_cast<std::int64_t>(loop.count),
                       kMaxLoopCount));
    }
    const Uint128 runs = std::min<Uint128>(Uint128{loop.runs} * loop.count, kMaxInstructions + 1);
    loop_named_[loop.variable] = id;
    link_body(id + 1, loop.end, id, loop.depth + 1U, static_cast<std::uint64_t>(runs));
    loop_named_[loop.variable] = kNoNode;
  }

  void link_instruction(NodeId id) {
    const Node& node = program_.nodes[id];
    for (std::size_t index = 0; index < operand_count(node.op); ++index) {
      Operand& operand = program_.operands[node.first_operand + index];
      bind_variables(operand, id, index);
      operand.address = node.runs == 0 ? 0 : first_address(operand, id, index);
    }
    program_.instructions += node.runs;
    if (program_.instructions > kMaxInstructions) {
      fail(program_.path_of(id),
           fmt::format("the program runs more than {} instructions", kMaxInstructions));
    }
    if (node.op == Op::recv) program_.input_words += node.runs;
    if (node.op == Op::send) program_.output_words += node.runs;
  }

  void bind_variables(const Operand& operand, NodeId id, std::size_t index) {
    for (Term& term : std::span(program_.terms).subspan(operand.first_term, operand.term_count)) {
      term.loop = loop_named_[term.variable];
      if (term.loop != kNoNode) continue;
      fail(program_.path_of(id, index) + ".coefficients",
           fmt::format("{:?} is not the variable of an enclosing loop",
                       program_.names[term.variable]));
    }
  }

  /// The address at every loop's first trip, once all trips are known to stay in the region.
  [[nodiscard]] std::int64_t first_address(const Operand& operand, NodeId id,
                                           std::size_t index) const {
    const Region& region = program_.regions[operand.region];
    Wide first = operand.offset;
    Wide below = 0;
    Wide above = 0;
    bool overflow = false;
    for (const Term& term : program_.terms_of(operand)) {
      const Node& loop = program_.nodes[term.loop];
      const Wide reach = Wide{term.coefficient} * (loop.count - 1);
      Wide& side = reach < 0 ? below : above;
      overflow |= __builtin_add_overflow(first, Wide{term.coefficient} * loop.start, &first);
      overflow |= __builtin_add_overflow(side, reach, &side);
    }
    overflow |= __builtin_add_overflow(first, below, &below);
    overflow |= __builtin_add_overflow(first, above, &above);
    if (overflow) fail(program_.path_of(id, index), "the index needs more than 128 bits");
    if (below < 0 || above >= region.words) {
      fail(program_.path_of(id, index),
           fmt::format("index {} is outside region {:?}, whose words are 0..{}",
                       below < 0 ? below : above, region.name, region.words - 1));
    }
    return region.first_address + static_cast<std::int64_t>(first);
  }

  Program& program_;
  std::vector<NodeId> loop_named_;  // the open loop that has each variable
};

}  // namespace

std::int64_t Program::stride(const Operand& operand, NodeId loop) const {
  for (const Term& term : terms_of(operand)) {
    if (term.loop == loop && moves(term)) return term.coefficient;
  }
  return 0;
}

std::vector<NodeId> Program::loops_around(NodeId node) const {
  std::vector<NodeId> loops(nodes[node].depth);
  for (NodeId loop = nodes[node].parent; loop != kNoNode; loop = nodes[loop].parent)
    loops[nodes[loop].depth] = loop;
  return loops;
}

std::string PathFinder::path_of(NodeId node) {
  std::string path;
  for (std::size_t depth = 0;; ++depth) {
    Place& place = places_[depth];
    while (program_.nodes[place.node].end <= node) {
      place = {.node = program_.nodes[place.node].end, .position = place.position + 1};
      places_.resize(depth + 1);
    }
    path += fmt::format("body[{}]", place.position);
    if (place.node == node) return path;
    path += '.';
    if (places_.size() == depth + 1) places_.push_back({.node = place.node + 1});
  }
}

std::string Program::path_of(NodeId node) const { return PathFinder(*this).path_of(node); }

std::string Program::path_of(NodeId node, std::size_t operand) const {
  return path_of(node) +
         (operand < source_count(nodes[node].op) ? fmt::format(".src[{}]", operand) : ".dst");
}

void link(Program& program) {
  program.instructions = program.input_words = program.output_words = 0;
  Linker linker(program);
  linker.link_regions();
  linker.link_body(0, static_cast<NodeId>(program.nodes.size()), kNoNode, 0, 1);
}

}  // namespace tandem::grid

// A serialized grid program in memory. Programs reach 300,000 nodes, so the tree is four flat
// arrays.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "grid/operation.h"

namespace tandem::grid {

inline constexpr std::size_t kMaxNesting = 128;
inline constexpr std::uint64_t kMaxLoopCount = (std::uint64_t{1} << 62) - 1;
inline constexpr std::uint64_t kMaxInstructions = (std::uint64_t{1} << 60) - 1;

/// An index into Program::nodes.
using NodeId = std::uint32_t;
inline constexpr NodeId kNoNode = std::numeric_limits<NodeId>::max();

// Fields marked "linked" are derived by link(); the others are what the file says.

struct Region {
  std::string name;
  std::int64_t words = 0;
  std::int64_t first_address = 0;  // linked; the first region starts at 1
};

/// `coefficient * variable` in an operand's index.
struct Term {
  std::int64_t coefficient = 0;
  std::uint32_t variable = 0;  // in Program::names
  NodeId loop = kNoNode;       // linked: the enclosing loop of that name
};

/// With each loop's trips counted from 0, names the word at `address + sum(coefficient * trip)`.
struct Operand {
  std::int64_t offset = 0;
  std::int64_t address = 0;  // linked; 0 if the instruction never runs
  std::uint32_t region = 0;
  std::uint32_t first_term = 0;
  std::uint32_t term_count = 0;
};

/// A loop or an instruction. Nodes are stored in file order, so a loop's body is the nodes after it
/// up to `end`.
struct Node {
  Op op = Op::set;
  Predicate predicate = Predicate::lt;
  std::uint8_t depth = 0;           // linked: enclosing loops
  NodeId end = 0;                   // the next node that is not inside this one
  NodeId parent = kNoNode;          // linked
  std::uint32_t first_operand = 0;  // the sources, then the destination
  Word imm = 0;
  std::uint32_t variable = 0;  // a loop's, in Program::names
  std::int64_t start = 0;
  std::uint64_t count = 0;
  std::uint64_t runs = 0;  // linked: the product of the enclosing loops' counts, saturated

  [[nodiscard]] bool is_loop() const { return op == Op::loop; }
};

struct Program {
  std::vector<Region> regions;
  std::vector<std::string> names;  // of loop variables, each once
  std::vector<Node> nodes;
  std::vector<Operand> operands;
  std::vector<Term> terms;
  std::string metadata = "{}";  // a JSON object, as text

  std::int64_t words = 0;          // linked: addresses are 1..words
  std::uint64_t instructions = 0;  // linked: how many run, before tape lowering
  std::uint64_t input_words = 0;   // linked
  std::uint64_t output_words = 0;  // linked

  [[nodiscard]] std::span<const Operand> operands_of(const Node& node) const {
    return std::span(operands).subspan(node.first_operand, operand_count(node.op));
  }
  [[nodiscard]] std::span<const Operand> sources_of(const Node& node) const {
    return operands_of(node).first(source_count(node.op));
  }
  /// Only where has_destination(node.op).
  [[nodiscard]] const Operand& destination_of(const Node& node) const {
    return operands_of(node).back();
  }
  [[nodiscard]] std::span<const Term> terms_of(const Operand& operand) const {
    return std::span(terms).subspan(operand.first_term, operand.term_count);
  }

  /// Whether a term changes the address from trip to trip. If not, its coefficient may be of any
  /// size.
  [[nodiscard]] bool moves(const Term& term) const {
    return term.coefficient != 0 && nodes[term.loop].count > 1;
  }

  /// How far an operand moves with each trip of a loop.
  [[nodiscard]] std::int64_t stride(const Operand& operand, NodeId loop) const;

  /// The word that an operand names, where `trips[d]` is the trip of the enclosing loop at depth d.
  [[nodiscard]] std::int64_t address_of(const Operand& operand,
                                        std::span<const std::uint64_t> trips) const {
    std::int64_t address = operand.address;
    for (const Term& term : terms_of(operand)) {
      address += term.coefficient * static_cast<std::int64_t>(trips[nodes[term.loop].depth]);
    }
    return address;
  }

  /// The loops around a node, outermost first.
  [[nodiscard]] std::vector<NodeId> loops_around(NodeId node) const;

  /// Where a node is in the file, as in `body[3].body[0]`. Needs only the nodes' `end`.
  [[nodiscard]] std::string path_of(NodeId node) const;

  /// The same for a node's operand, counted as in operands_of(): `body[3].src[1]`, `body[3].dst`.
  [[nodiscard]] std::string path_of(NodeId node, std::size_t operand) const;
};

/// Finds the paths of nodes that are asked for in file order, in one pass over the program.
class PathFinder {
 public:
  explicit PathFinder(const Program& program) : program_(program) {}

  [[nodiscard]] std::string path_of(NodeId node);

 private:
  struct Place {
    NodeId node = 0;
    std::size_t position = 0;  // in its body
  };

  const Program& program_;
  std::vector<Place> places_ =
      std::vector<Place>(1);  // of the last node found, and the loops around it
};

/// Checks every rule of the format except definite initialisation, and fills in the linked fields.
/// Call it again after editing a program. Throws InputError with the JSON path and the cause.
void link(Program& program);

}  // namespace tandem::grid

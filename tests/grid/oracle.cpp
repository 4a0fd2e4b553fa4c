#include "grid/oracle.h"

#include <cmath>
#include <tuple>

namespace tandem::grid::oracle {
namespace {

struct Spot {
  int links;
  int hops;
};

/// The first ten tiles' words, by address.
std::vector<Spot> place_words() {
  std::vector<int> cells;
  for (int u = 0; u < 128; ++u) {
    for (int v = 0; v < 128; ++v) {
      if (u < 32 || u > 95 || v < 32 || v > 95)
        cells.push_back(std::abs(u - 64) + std::abs(v - 63));
    }
  }
  std::ranges::sort(cells);
  std::vector<std::tuple<int, int, int>> tiles;
  for (int i = 120; i <= 130; ++i) {
    for (int j = 0; j < 5; ++j) tiles.emplace_back(std::abs(i - 125) + j, j, i);
  }
  std::ranges::sort(tiles);
  std::vector<Spot> spots(1);
  for (const auto& [links, j, i] : std::span(tiles).first(10)) {
    for (std::size_t cell = j == 0 ? 1 : 0; cell < cells.size(); ++cell)
      spots.push_back({links, cells[cell]});
  }
  return spots;
}

bool compare(Predicate predicate, Word a, Word b) {
  const auto x = std::bit_cast<float>(a);
  const auto y = std::bit_cast<float>(b);
  if (predicate == Predicate::eq || predicate == Predicate::ne)
    return (a == b) == (predicate == Predicate::eq);
  if (std::isnan(x) || std::isnan(y)) return false;
  if (x == y) return predicate == Predicate::le || predicate == Predicate::ge;
  return (x < y) == (predicate == Predicate::lt || predicate == Predicate::le);
}

std::optional<Word> evaluate(const Node& node, Word a, Word b, Word c) {
  switch (node.op) {
    case Op::set:
      return node.imm;
    case Op::copy:
      return a;
    case Op::bit_not:
      return a ^ 0xFFFFFFFF;
    case Op::abs:
      return a << 1 >> 1;
    case Op::bit_and:
      return a & b;
    case Op::bit_or:
      return a | b;
    case Op::bit_xor:
      return a ^ b;
    case Op::cmp:
      return compare(node.predicate, a, b) ? 1 : 0;
    case Op::select:
      return a == 0 ? c : b;
    default:
      break;
  }
  const auto x = std::bit_cast<float>(a);
  const auto y = std::bit_cast<float>(b);
  if (std::isnan(x) && std::isnan(y) && a != b) return std::nullopt;
  if (node.op == Op::add) return std::bit_cast<Word>(x + y);
  if (node.op == Op::sub) return std::bit_cast<Word>(x - y);
  return std::bit_cast<Word>(node.op == Op::mul ? x * y : x / y);
}

class Walker {
 public:
  Walker(const Program& program, const std::vector<Word>& input)
      : program_(program), input_(input), variables_(program.names.size()) {
    std::int64_t next = 1;
    for (const Region& region : program.regions)
      bases_.push_back(std::exchange(next, next + region.words));
    result.reads.resize(next);
    result.writes.resize(next);
    result.memory.assign(next, 0);
  }

  void walk_body(NodeId first, NodeId end) {
    for (NodeId id = first; id < end && !result.unwritten_read; id = program_.nodes[id].end) {
      const Node& node = program_.nodes[id];
      if (!node.is_loop()) run(id);
      for (std::uint64_t trip = 0; trip < node.count; ++trip) {
        variables_[node.variable] = node.start + static_cast<std::int64_t>(trip);
        walk_body(id + 1, node.end);
      }
    }
  }

  Walk result;

 private:
  [[nodiscard]] std::int64_t address_of(const Operand& operand) const {
    std::int64_t address = bases_[operand.region] + operand.offset;
    for (std::uint32_t index = 0; index < operand.term_count; ++index) {
      const Term& term = program_.terms[operand.first_term + index];
      address += term.coefficient * variables_[term.variable];
    }
    return address;
  }

  void charge(Spot spot, bool is_write) {
    result.cost.energy_fj += (256 * spot.links) + (2 * spot.hops);
    result.cost.cycles += is_write && spot.links > 0 ? spot.links + 2 : (2 * spot.links) + 1;
  }

  void charge_tape(std::size_t word, bool is_send) {
    charge({std::abs(static_cast<int>(word % 250) - 125), 32}, is_send);
    result.cost += {.energy_fj = 128, .cycles = 2};
  }

  void run(NodeId id) {
    static const std::vector<Spot> spots = place_words();
    const Node& node = program_.nodes[id];
    std::optional<Word> sources[3] = {0, 0, 0};
    std::size_t index = 0;
    for (; index < source_count(node.op); ++index) {
      const std::int64_t address = address_of(program_.operands[node.first_operand + index]);
      if (result.writes[address] == 0) {
        result.unwritten_read.emplace(program_.path_of(id, index), address);
        return;
      }
      ++result.reads[address];
      charge(spots.at(address), false);
      sources[index] = result.memory[address];
    }
    if (node.op == Op::send) {
      charge_tape(result.output.size(), true);
      result.output.push_back(sources[0]);
      return;
    }
    const std::int64_t address = address_of(program_.operands[node.first_operand + index]);
    if (result.writes[address]++ == 0) ++result.written_words;
    charge(spots.at(address), true);
    if (node.op == Op::recv) {
      charge_tape(received_, false);
      result.memory[address] = input_.at(received_++);
    } else {
      const auto& [a, b, c] = sources;
      result.memory[address] = a && b && c ? evaluate(node, *a, *b, *c) : std::nullopt;
    }
  }

  const Program& program_;
  const std::vector<Word>& input_;
  std::vector<std::int64_t> bases_;
  std::vector<std::int64_t> variables_;
  std::size_t received_ = 0;
};

}  // namespace

Walk walk(const Program& program, const std::vector<Word>& input) {
  Walker walker(program, input);
  walker.walk_body(0, static_cast<NodeId>(program.nodes.size()));
  return std::move(walker.result);
}

std::optional<std::size_t> first_difference(const std::vector<std::optional<Word>>& expected,
                                            const std::vector<Word>& actual) {
  for (std::size_t index = 0; index < std::max(expected.size(), actual.size()); ++index) {
    if (index >= expected.size() || index >= actual.size() ||
        (expected[index] && *expected[index] != actual[index]))
      return index;
  }
  return std::nullopt;
}

}  // namespace tandem::grid::oracle

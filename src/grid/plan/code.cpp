#include "grid/plan/code.h"

#include <fmt/format.h>

#include <algorithm>

namespace tandem::grid::plan {
namespace {

Statement instruction_of(const Program& program, const Node& node, std::span<const NodeId> loops) {
  Statement instruction{.op = node.op, .predicate = node.predicate, .imm = node.imm};
  for (const Operand& operand : program.operands_of(node)) {
    Address address{.word = operand.address - 1};
    for (const Term& term : program.terms_of(operand)) {
      if (!program.moves(term)) continue;
      const size_t depth = std::ranges::find(loops, term.loop) - loops.begin();
      address.strides.resize(std::max(address.strides.size(), depth + 1));
      address.strides[depth] += term.coefficient;
    }
    instruction.operands.push_back(std::move(address));
  }
  return instruction;
}

void append_nodes(const Program& program, NodeId first, NodeId end, std::vector<NodeId>& loops,
                  Code& code) {
  for (NodeId id = first; id < end; id = program.nodes[id].end) {
    const Node& node = program.nodes[id];
    if (!node.is_loop()) {
      code.push_back(instruction_of(program, node, loops));
    } else if (node.count == 1) {
      append_nodes(program, id + 1, node.end, loops, code);
    } else if (node.count > 1) {
      Code body;
      loops.push_back(id);
      append_nodes(program, id + 1, node.end, loops, body);
      loops.pop_back();
      if (!body.empty()) code.push_back(loop_of(static_cast<Int>(node.count), std::move(body)));
    }
  }
}

void emit_within(Builder& builder, const Array& memory, CodeView code,
                 std::vector<Index>& variables) {
  for (const Statement& statement : code) {
    if (statement.is_loop()) {
      const std::string name = fmt::format("i{}", variables.size());
      variables.push_back(builder.begin_loop(name, 0, statement.count));
      emit_within(builder, memory, statement.body, variables);
      variables.pop_back();
      builder.end_loop();
      continue;
    }
    std::vector<Ref> operands;
    for (const Address& address : statement.operands) {
      Index index = address.word;
      for (size_t level = 0; level < address.strides.size(); ++level) {
        const Int stride = address.strides[level];
        if (stride != 0) index = std::move(index) + stride * variables[level];
      }
      operands.push_back(memory[index]);
    }
    builder.emit(statement.op, operands, statement.predicate, statement.imm);
  }
}

}  // namespace

Statement loop_of(Int count, Code body) { return {.count = count, .body = std::move(body)}; }

Statement copy_of(Address to, Address from) {
  return {.op = Op::copy, .operands = {std::move(from), std::move(to)}};
}

Code code_of(const Program& program) {
  Code code;
  std::vector<NodeId> loops;
  append_nodes(program, 0, static_cast<NodeId>(program.nodes.size()), loops, code);
  return code;
}

void emit(Builder& builder, const Array& memory, CodeView code) {
  std::vector<Index> variables;
  emit_within(builder, memory, code, variables);
}

Program program_of(CodeView code, Int words, std::string metadata) {
  Builder builder;
  builder.metadata(std::move(metadata));
  emit(builder, builder.region("memory", std::max<Int>(words, 1)), code);
  return builder.finish();
}

Work work_of(CodeView code) {
  Work work;
  for (const Statement& statement : code) {
    if (statement.is_loop()) {
      const Work body = work_of(statement.body);
      work.instructions += statement.count * body.instructions;
      work.accesses += statement.count * body.accesses;
      work.received += statement.count * body.received;
      work.sent += statement.count * body.sent;
    } else {
      ++work.instructions;
      work.accesses += std::ssize(statement.operands);
      work.received += statement.op == Op::recv ? 1 : 0;
      work.sent += statement.op == Op::send ? 1 : 0;
    }
  }
  return work;
}

std::vector<Int> perfect_nest(CodeView code) {
  std::vector<Int> counts;
  for (; code.size() == 1 && code[0].is_loop(); code = code[0].body) {
    counts.push_back(code[0].count);
  }
  return counts;
}

Code body_at(const Statement& loop, Int trip) {
  Code body = loop.body;
  for_each_operand(body, [&](Address& address, std::span<const Int>) {
    if (address.strides.empty()) return;
    address.word += address.strides.front() * trip;
    address.strides.erase(address.strides.begin());
  });
  return body;
}

Code restricted(CodeView code, std::span<const Run> trips) {
  Code result(code.begin(), code.end());
  Code* level = &result;
  for (const Run& run : trips) {
    level->front().count = run.count;
    level = &level->front().body;
  }
  for_each_operand(result, [&](Address& address, std::span<const Int>) {
    for (size_t depth = 0; depth < std::min(trips.size(), address.strides.size()); ++depth) {
      address.word += address.strides[depth] * trips[depth].first;
      address.strides[depth] *= trips[depth].count > 1 ? trips[depth].stride : 0;
    }
  });
  return result;
}

Code halves_of(const Statement& loop) {
  Code code;
  const Int half = loop.count / 2;
  for (const Run& trips : {Run{0, half}, Run{half, loop.count - half}}) {
    if (trips.count == 1) code.append_range(body_at(loop, trips.first));
    if (trips.count > 1) code.append_range(restricted(alone(loop), {&trips, 1}));
  }
  return code;
}

Hull hull_of(const Address& address, std::span<const Int> counts) {
  Hull hull{.low = address.word, .high = address.word};
  for (size_t depth = 0; depth < address.strides.size(); ++depth) {
    const Int reach = address.strides[depth] * (counts[depth] - 1);
    (reach < 0 ? hull.low : hull.high) += reach;
  }
  return hull;
}

std::vector<Hull> merged(std::vector<Hull> hulls) {
  std::ranges::sort(hulls, {}, &Hull::low);
  std::vector<Hull> result;
  for (const Hull& hull : hulls) {
    if (result.empty() || result.back().high < hull.low) result.push_back(hull);
    result.back().high = std::max(result.back().high, hull.high);
  }
  return result;
}

size_t index_of(std::span<const Hull> hulls, Int word) {
  return std::ranges::lower_bound(hulls, word, {}, &Hull::high) - hulls.begin();
}

}  // namespace tandem::grid::plan

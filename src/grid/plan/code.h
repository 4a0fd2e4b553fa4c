// Loops and instructions as a tree of values over one flat space of words. A Program is stored for
// reading fast; this form is for cutting up and putting together again.
#pragma once

#include <span>
#include <vector>

#include "grid/builder.h"
#include "grid/plan/runs.h"
#include "grid/program.h"

namespace tandem::grid::plan {

/// Names word `word + sum(strides[d] * trip of the enclosing loop at depth d)`.
struct Address {
  Int word = 0;
  std::vector<Int> strides;  ///< may be shorter than the nest is deep

  [[nodiscard]] Int stride(size_t depth) const {
    return depth < strides.size() ? strides[depth] : 0;
  }
  bool operator==(const Address&) const = default;
};

/// A loop or an instruction. Trips count from 0.
struct Statement {
  Op op = Op::loop;
  Predicate predicate = Predicate::lt;
  Word imm = 0;
  std::vector<Address> operands;  ///< the sources, then the destination
  Int count = 0;
  std::vector<Statement> body;

  [[nodiscard]] bool is_loop() const { return op == Op::loop; }
  [[nodiscard]] bool writes(size_t operand) const { return operand == source_count(op); }
};

using Code = std::vector<Statement>;
using CodeView = std::span<const Statement>;

[[nodiscard]] inline CodeView alone(const Statement& statement) { return {&statement, 1}; }

[[nodiscard]] Statement loop_of(Int count, Code body);
[[nodiscard]] Statement copy_of(Address to, Address from);

/// A program's body, with address 1 as word 0. Every loop left has two trips or more.
[[nodiscard]] Code code_of(const Program& program);

/// Writes code to a program whose words are all in `memory`.
void emit(Builder& builder, const Array& memory, CodeView code);

[[nodiscard]] Program program_of(CodeView code, Int words, std::string metadata);

/// What running some code once amounts to.
struct Work {
  Int instructions = 0;
  Int accesses = 0;
  Int received = 0;
  Int sent = 0;
};

[[nodiscard]] Work work_of(CodeView code);

/// The trip counts of the loops that enclose everything else in `code`, outermost first.
[[nodiscard]] std::vector<Int> perfect_nest(CodeView code);

/// The body of an outermost loop as it runs on one trip.
[[nodiscard]] Code body_at(const Statement& loop, Int trip);

/// `code` with the loop at depth d of its perfect nest taking only the trips `trips[d]`.
[[nodiscard]] Code restricted(CodeView code, std::span<const Run> trips);

/// An outermost loop as two, one after the other. A half of one trip is its body.
[[nodiscard]] Code halves_of(const Statement& loop);

/// The least and the greatest word of something.
struct Hull {
  Int low = 0;
  Int high = 0;

  [[nodiscard]] Int size() const { return high - low + 1; }
  [[nodiscard]] bool meets(const Hull& other) const {
    return low <= other.high && other.low <= high;
  }
};

[[nodiscard]] Hull hull_of(const Address& address, std::span<const Int> counts);

/// Joins hulls that overlap. The result is in ascending order.
[[nodiscard]] std::vector<Hull> merged(std::vector<Hull> hulls);

/// The index of the first of `hulls`, as merged() returns them, that does not end before `word`.
[[nodiscard]] size_t index_of(std::span<const Hull> hulls, Int word);

/// Calls `visit(instruction, counts)` in text order, with the counts of the loops around each.
template <typename Statements, typename Visit>
void for_each_instruction(Statements&& code, Visit&& visit) {
  std::vector<Int> counts;
  const auto descend = [&](auto&& self, auto&& statements) -> void {
    for (auto& statement : statements) {
      if (!statement.is_loop()) {
        visit(statement, std::span<const Int>(counts));
        continue;
      }
      counts.push_back(statement.count);
      self(self, statement.body);
      counts.pop_back();
    }
  };
  descend(descend, code);
}

/// The same for each operand: `visit(address, counts)`.
template <typename Statements, typename Visit>
void for_each_operand(Statements&& code, Visit&& visit) {
  for_each_instruction(code, [&](auto& instruction, std::span<const Int> counts) {
    for (auto& operand : instruction.operands) visit(operand, counts);
  });
}

/// Calls `visit(instruction, trips)` for every instruction that runs, in run order.
template <typename Visit>
void for_each_run(CodeView code, std::vector<Int>& trips, Visit&& visit) {
  for (const Statement& statement : code) {
    if (!statement.is_loop()) {
      visit(statement, std::span<const Int>(trips));
      continue;
    }
    for (trips.push_back(0); trips.back() < statement.count; ++trips.back()) {
      for_each_run(statement.body, trips, visit);
    }
    trips.pop_back();
  }
}

/// How far `strides` have moved a word at `trips`.
[[nodiscard]] inline Int shift(std::span<const Int> strides, std::span<const Int> trips) {
  Int total = 0;
  for (size_t depth = 0; depth < strides.size(); ++depth) total += strides[depth] * trips[depth];
  return total;
}

}  // namespace tandem::grid::plan

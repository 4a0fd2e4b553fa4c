#include "grid/builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace tandem::grid {
namespace {

std::int64_t exact_sum(std::int64_t a, std::int64_t b) {
  if (__builtin_add_overflow(a, b, &a)) throw InputError("an index does not fit in 64 bits");
  return a;
}

std::int64_t exact_product(std::int64_t a, std::int64_t b) {
  if (__builtin_mul_overflow(a, b, &a)) throw InputError("an index does not fit in 64 bits");
  return a;
}

}  // namespace

Index operator+(Index a, const Index& b) {
  a.offset = exact_sum(a.offset, b.offset);
  for (const Term& term : b.terms) {
    const auto same = std::ranges::find(a.terms, term.variable, &Term::variable);
    if (same == a.terms.end()) {
      a.terms.push_back(term);
    } else {
      same->coefficient = exact_sum(same->coefficient, term.coefficient);
    }
  }
  return a;
}

Index operator*(std::int64_t factor, Index index) {
  index.offset = exact_product(index.offset, factor);
  for (Term& term : index.terms) term.coefficient = exact_product(term.coefficient, factor);
  return index;
}

Array Builder::region(std::string name, std::int64_t words) {
  program_.regions.push_back({.name = std::move(name), .words = words});
  return {.region = static_cast<std::uint32_t>(program_.regions.size() - 1), .words = words};
}

void Builder::loop(const std::string& variable, std::int64_t start, std::int64_t count,
                   const Body& body) {
  body(begin_loop(variable, start, count));
  end_loop();
}

Index Builder::begin_loop(const std::string& variable, std::int64_t start, std::int64_t count) {
  const auto [entry, is_new] =
      variables_.try_emplace(variable, static_cast<std::uint32_t>(program_.names.size()));
  if (is_new) program_.names.push_back(variable);
  open_loops_.push_back(static_cast<NodeId>(program_.nodes.size()));
  program_.nodes.push_back({.op = Op::loop,
                            .variable = entry->second,
                            .start = start,
                            .count = static_cast<std::uint64_t>(count)});
  Index index;
  index.terms.push_back({.coefficient = 1, .variable = entry->second});
  return index;
}

void Builder::end_loop() {
  if (open_loops_.empty()) throw InputError("end_loop() has no loop to end");
  program_.nodes[open_loops_.back()].end = static_cast<NodeId>(program_.nodes.size());
  open_loops_.pop_back();
}

void Builder::emit(Op op, const std::vector<Ref>& operands, Predicate predicate, Word imm) {
  if (op == Op::loop || operands.size() != operand_count(op)) {
    throw InputError(fmt::format("{} takes {} operands, not {}", name_of(op), operand_count(op),
                                 operands.size()));
  }
  const auto is_unknown = [&](const Term& term) { return term.variable >= program_.names.size(); };
  for (const Ref& ref : operands) {
    if (ref.region >= program_.regions.size() || std::ranges::any_of(ref.index.terms, is_unknown)) {
      throw InputError(fmt::format("an operand of {} comes from another builder", name_of(op)));
    }
  }
  program_.nodes.push_back({.op = op,
                            .predicate = predicate,
                            .end = static_cast<NodeId>(program_.nodes.size() + 1),
                            .first_operand = static_cast<std::uint32_t>(program_.operands.size()),
                            .imm = imm});
  for (const Ref& ref : operands) {
    program_.operands.push_back({.offset = ref.index.offset,
                                 .region = ref.region,
                                 .first_term = static_cast<std::uint32_t>(program_.terms.size()),
                                 .term_count = static_cast<std::uint32_t>(ref.index.terms.size())});
    program_.terms.append_range(ref.index.terms);
  }
}

Program Builder::finish() {
  if (!open_loops_.empty()) throw InputError("finish() was called inside a loop");
  Program program = std::exchange(program_, {});
  variables_.clear();
  link(program);
  return program;
}

}  // namespace tandem::grid

#include "grid/operation.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace tandem::grid {
namespace {

template <class Enum>
std::optional<Enum> find_name(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view name_of(Op op) {
  return op == Op::loop ? "loop" : kOpcodeNames.at(std::to_underlying(op));
}

std::string_view name_of(Predicate predicate) {
  return kPredicateNames.at(std::to_underlying(predicate));
}

std::optional<Op> opcode_named(std::string_view name) { return find_name<Op>(kOpcodeNames, name); }

std::string unknown_opcode(std::string_view name) {
  return fmt::format("unknown opcode {:?}; the opcodes are {}", name, fmt::join(kOpcodeNames, " "));
}

std::optional<Predicate> predicate_named(std::string_view name) {
  return find_name<Predicate>(kPredicateNames, name);
}

}  // namespace tandem::grid

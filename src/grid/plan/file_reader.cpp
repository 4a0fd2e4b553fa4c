#include <simdjson.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "grid/canonical_json.h"
#include "grid/plan/file.h"

namespace tandem::grid::plan {
namespace {

using Element = simdjson::dom::element;

/// Gathers its JSON path as it is thrown outwards, so that reading a good file keeps none.
struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
  std::string path;
};

template <typename Type>
Type as(Element element, std::string_view what) {
  Type value;
  if (element.get(value) == simdjson::SUCCESS) return value;
  throw Malformed(fmt::format("must be {}, but is {}", what,
                              printable(excerpt(simdjson::minify(element), 60))));
}

Int integer(Element element) { return as<std::int64_t>(element, "an integer of 64 bits"); }
std::string_view text(Element element) { return as<std::string_view>(element, "a string"); }
size_t index(Element element) { return as<std::uint64_t>(element, "an index"); }

template <typename Read>
auto list_of(Read read) {
  return [read](Element element) {
    std::vector<decltype(read(element))> items;
    for (const Element item : as<simdjson::dom::array>(element, "a list")) {
      try {
        items.push_back(read(item));
      } catch (Malformed& error) {
        error.path.insert(0, fmt::format("[{}]", items.size()));
        throw;
      }
    }
    return items;
  };
}

std::vector<Int> integers(Element element) { return list_of(integer)(element); }

class Fields {
 public:
  explicit Fields(Element element) : object_(as<simdjson::dom::object>(element, "an object")) {}

  const Fields& only(std::initializer_list<std::string_view> allowed) const {
    std::uint32_t seen = 0;
    for (const auto field : object_) {
      const auto position = std::ranges::find(allowed, field.key) - allowed.begin();
      if (position == std::ssize(allowed)) {
        const std::vector<std::string> names(allowed.begin(), allowed.end());
        throw Malformed(fmt::format("unknown key {:?}; {}", field.key, suggest(field.key, names)));
      }
      if ((seen >> position & 1) != 0)
        throw Malformed(fmt::format("{:?} is given twice", field.key));
      seen |= 1U << position;
    }
    return *this;
  }

  [[nodiscard]] bool has(std::string_view key) const {
    return object_[key].error() == simdjson::SUCCESS;
  }

  template <typename Read>
  auto get(std::string_view key, Read read) const {
    Element value;
    if (object_[key].get(value) != simdjson::SUCCESS) {
      throw Malformed(fmt::format("{:?} is missing", key));
    }
    try {
      return read(value);
    } catch (Malformed& error) {
      error.path.insert(0, fmt::format(".{}", key));
      throw;
    }
  }

  template <typename Read, typename Value>
  void get_if_given(std::string_view key, Read read, Value& value) const {
    if (has(key)) value = get(key, read);
  }

 private:
  simdjson::dom::object object_;
};

Tile tile(Element element) {
  const std::vector<Int> pair = integers(element);
  if (pair.size() != 2 || !std::in_range<int>(pair[0]) || !std::in_range<int>(pair[1])) {
    throw Malformed("must be a column and a row");
  }
  return {.i = static_cast<int>(pair[0]), .j = static_cast<int>(pair[1])};
}

Run run(Element element) {
  if (!element.is_array()) return {.first = integer(element)};
  const std::vector<Int> parts = integers(element);
  if (parts.size() != 2 && parts.size() != 3) {
    throw Malformed("must be a number, [first, count] or [first, count, stride]");
  }
  return {.first = parts[0], .count = parts[1], .stride = parts.size() == 3 ? parts[2] : 1};
}

Runs runs(Element element) { return list_of(run)(element); }

Address address(Element element) {
  if (!element.is_array()) return {.word = integer(element)};
  const std::vector<Int> parts = integers(element);
  if (parts.empty()) throw Malformed("an operand must be a word, or a list of a word and strides");
  return {.word = parts[0], .strides = {parts.begin() + 1, parts.end()}};
}

Statement instruction(Element element) {
  const std::vector<Element> parts = list_of([](Element part) { return part; })(element);
  if (parts.empty()) throw Malformed("must start with an opcode");
  const std::string_view name = text(parts[0]);
  const std::optional<Op> op = opcode_named(name);
  if (!op) throw Malformed(unknown_opcode(name));
  if (uses_tape(*op)) throw Malformed(fmt::format("`{}` is a phase, not an instruction", name));
  Statement statement{.op = *op};
  const size_t operands = operand_count(*op);
  const size_t expected = 1 + operands + (op == Op::set || op == Op::cmp ? 1 : 0);
  if (parts.size() != expected) {
    throw Malformed(fmt::format("`{}` takes {} arguments", name_of(*op), expected - 1));
  }
  for (size_t at = 2; at <= operands; ++at) statement.operands.push_back(address(parts[at]));
  statement.operands.push_back(address(parts[1]));
  if (op == Op::set) {
    const Int imm = integer(parts.back());
    if (!std::in_range<Word>(imm)) throw Malformed("the literal must be in 0..4294967295");
    statement.imm = static_cast<Word>(imm);
  } else if (op == Op::cmp) {
    const std::optional<Predicate> predicate = predicate_named(text(parts.back()));
    if (!predicate) throw Malformed("the predicate must be one of eq ne lt le gt ge");
    statement.predicate = *predicate;
  }
  return statement;
}

Statement statement(Element element) {
  if (!element.is_object()) return instruction(element);
  const Fields fields = Fields(element).only({"loop", "body"});
  return loop_of(fields.get("loop", integer), fields.get("body", list_of(statement)));
}

Binding binding(Element element) {
  const Fields fields = Fields(element).only({"tile", "words", "cells"});
  return {fields.get("tile", tile), fields.get("words", runs), fields.get("cells", runs)};
}

TapeRun tape_run(Element element) {
  const Fields fields = Fields(element).only({"tile", "tape_word", "words"});
  return {fields.get("tile", tile), fields.get("tape_word", integer), fields.get("words", runs)};
}

Task task(Element element) {
  const Fields fields = Fields(element).only({"tile", "kernel", "trips"});
  Task result{.tile = fields.get("tile", tile), .kernel = fields.get("kernel", index)};
  fields.get_if_given("trips", runs, result.trips);
  return result;
}

Side side(Element element) {
  const Fields fields = Fields(element).only({"tile", "words", "strides"});
  Side result{.tile = fields.get("tile", tile), .words = fields.get("words", runs)};
  fields.get_if_given("strides", integers, result.strides);
  return result;
}

bool flag(Element element) { return as<bool>(element, "true or false"); }

Transfer transfer(Element element) {
  const Fields fields = Fields(element).only({"from", "to", "push", "after"});
  Transfer result{.from = fields.get("from", side), .to = fields.get("to", side)};
  fields.get_if_given("push", flag, result.pushed);
  fields.get_if_given("after", index, result.after);
  return result;
}

Phase phase(Element element) {
  const Fields fields(element);
  const auto items = [&](std::string_view key, auto read) {
    return fields.only({key}).get(key, list_of(read));
  };
  if (fields.has("place")) return {Place{items("place", binding)}};
  if (fields.has("recv")) return {Tape{Op::recv, items("recv", tape_run)}};
  if (fields.has("send")) return {Tape{Op::send, items("send", tape_run)}};
  if (fields.has("compute")) return {Compute{items("compute", task)}};
  if (fields.has("exchange")) {
    Exchange exchange{fields.only({"exchange", "rounds"}).get("exchange", list_of(transfer))};
    fields.get_if_given("rounds", integer, exchange.rounds);
    return {std::move(exchange)};
  }
  if (!fields.has("loop"))
    throw Malformed("needs one of place, recv, send, compute, exchange, loop");
  fields.only({"loop", "body"});
  return {Repeat{fields.get("loop", integer), fields.get("body", list_of(phase))}};
}

std::string object_text(Element element) {
  return simdjson::minify(as<simdjson::dom::object>(element, "an object"));
}

Plan plan(Element element) {
  const Fields fields(element);
  if (fields.get("format", text) != kPlanFormat) {
    bad_input("format: must be {:?}", kPlanFormat);
  }
  if (const Int version = fields.get("version", integer); version != kPlanVersion) {
    bad_input("version: is {}, but this Tandem reads version {}{}", version, kPlanVersion,
              version > kPlanVersion ? "; the plan needs a newer Tandem" : "");
  }
  fields.only({"format", "version", "words", "metadata", "kernels", "body"});
  Plan result{.words = fields.get("words", integer),
              .kernels = fields.get("kernels", list_of(list_of(statement))),
              .body = fields.get("body", list_of(phase))};
  fields.get_if_given("metadata", object_text, result.metadata);
  return result;
}

}  // namespace

bool is_plan(std::string_view json) {
  // The search spares a program of 32 MB from being parsed twice.
  if (memmem(json.data(), json.size(), kPlanFormat.data(), kPlanFormat.size()) == nullptr) {
    return false;
  }
  simdjson::dom::parser parser;
  Element root;
  if (parser.parse(json.data(), json.size()).get(root) != simdjson::SUCCESS) return true;
  std::string_view format;
  return root["format"].get(format) == simdjson::SUCCESS && format == kPlanFormat;
}

Plan parse_plan(std::string_view json) {
  simdjson::dom::parser parser;
  Element root;
  if (const auto error = parser.parse(json.data(), json.size()).get(root)) {
    std::ignore = canonical_json(json);  // slower, but it says where
    bad_input("not valid JSON: {}", simdjson::error_message(error));
  }
  try {
    return plan(root);
  } catch (const Malformed& error) {
    bad_input("{}: {}", error.path.empty() ? "the plan" : error.path.substr(1), error.what());
  }
}

}  // namespace tandem::grid::plan

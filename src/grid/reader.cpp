// One pass over the text, straight into the flat arrays. Keys come in any order, so `body` may
// precede `regions` and a loop's name may follow its body: names are numbered here and resolved
// afterwards.
#include <fmt/ranges.h>
#include <sys/mman.h>

#include <bit>
#include <memory>
#include <set>
#include <unordered_map>

#include "core/error.h"
#include "core/text.h"
#include "grid/canonical_json.h"
#include "grid/format.h"
#include "grid/json_cursor.h"

namespace tandem::grid {
namespace {

static_assert(Document::kPadding >= simdjson::SIMDJSON_PADDING);

/// The keys of regions, nodes and operands, as bits of a set.
enum Key : unsigned {
  kOp = 1U << 0,
  kDst = 1U << 1,
  kSrc = 1U << 2,
  kImm = 1U << 3,
  kPredicate = 1U << 4,
  kLoop = 1U << 5,
  kStart = 1U << 6,
  kCount = 1U << 7,
  kBody = 1U << 8,
  kRegion = 1U << 9,
  kOffset = 1U << 10,
  kCoefficients = 1U << 11,
  kName = 1U << 12,
  kWords = 1U << 13,
};
constexpr std::array<std::string_view, 14> kKeyNames = {
    "op",    "dst",  "src",    "imm",    "predicate",    "loop", "start",
    "count", "body", "region", "offset", "coefficients", "name", "words"};
constexpr unsigned kLoopKeys = kLoop | kStart | kCount | kBody;
constexpr unsigned kOperandKeys = kRegion | kOffset | kCoefficients;

std::string_view first_key(unsigned keys) {
  return kKeyNames.at(static_cast<std::size_t>(std::countr_zero(keys)));
}

/// Growing a large array costs more than the untouched pages of a generous guess, and faulting in
/// small pages more than filling them.
template <class Item>
void reserve_huge_pages(std::vector<Item>& items, std::size_t count) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  items.reserve(count);
  void* start = items.data();
  std::size_t bytes = count * sizeof(Item);
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr)
    madvise(start, bytes, MADV_HUGEPAGE);
}

/// Numbers strings in the order they are first seen. The strings must outlive it.
struct Interner {
  std::unordered_map<std::string_view, std::uint32_t> numbers;
  std::vector<std::string_view> strings;

  std::uint32_t last = 0;

  std::uint32_t number_of(std::string_view text) {
    if (last < strings.size() && strings[last] == text) return last;
    const auto [entry, is_new] =
        numbers.try_emplace(text, static_cast<std::uint32_t>(strings.size()));
    if (is_new) strings.push_back(text);
    return last = entry->second;
  }
};

class Reader : JsonCursor {
 public:
  Program read(std::string_view text) && {
    ondemand::document document =
        parser_.iterate(text.data(), text.size(), text.size() + Document::kPadding);
    if (document.type() != ondemand::json_type::object) fail("a program is one JSON object");
    reserve_huge_pages(program_.nodes, text.size() / 64);
    reserve_huge_pages(program_.operands, text.size() / 40);
    std::set<std::string_view> seen;
    for (ondemand::field field : document.get_object()) {
      const std::string_view key = key_of(field);
      enter(key);
      if (!seen.insert(key).second) fail("is given twice");
      read_top_field(key, field.value());
      leave();
    }
    if (!document.at_end()) fail("text follows the program");
    for (const HeaderField& field : kProgramHeader) {
      if (!seen.contains(field.key))
        fail("missing key {:?}, which must be {:?}", field.key, field.value);
    }
    for (const std::string_view key : {"regions", "body"}) {
      if (!seen.contains(key)) fail("missing key {:?}", key);
    }
    resolve_names();
    return std::move(program_);
  }

 private:
  /// Returns the keys that were there.
  template <unsigned Allowed, class ReadField>
  unsigned read_object(ondemand::value& value, ReadField read_field) {
    unsigned seen = 0;
    for (ondemand::field field : get<ondemand::object>(value, "an object")) {
      const std::string_view name = key_of(field);
      unsigned key = 0;
#pragma GCC unroll 16
      for (std::size_t bit = 0; bit < kKeyNames.size(); ++bit) {
        if (((Allowed >> bit) & 1U) != 0 && name == kKeyNames[bit]) key = 1U << bit;
      }
      if (key == 0) fail("unknown key {:?}", name);
      if ((seen & key) != 0) fail("key {:?} is given twice", name);
      seen |= key;
      enter(name);
      read_field(key, field.value());
      leave();
    }
    return seen;
  }

  void require_keys(unsigned seen, unsigned wanted, std::string_view owner) const {
    if ((wanted & ~seen) != 0) fail("missing key {:?}", first_key(wanted & ~seen));
    if (seen != wanted) fail("{} takes no key {:?}", owner, first_key(seen & ~wanted));
  }

  void read_top_field(std::string_view key, ondemand::value& value) {
    if (const auto* header = std::ranges::find(kProgramHeader, key, &HeaderField::key);
        header != kProgramHeader.end()) {
      const std::string_view text = get_string(value);
      if (text != header->value) fail("is {:?}, but must be {:?}", text, header->value);
    } else if (key == "regions") {
      read_list(value, [&](ondemand::value& item) { read_region(item); });
    } else if (key == "body") {
      read_body(value, 0);
    } else {
      // The parser checks only what it is asked for, so this also finds faults in ignored keys.
      std::string text = canonical_json(value.raw_json().value());
      if (key != "metadata") return;
      if (!text.starts_with('{')) fail("must be an object");
      program_.metadata = std::move(text);
    }
  }

  void read_region(ondemand::value& item) {
    Region& region = program_.regions.emplace_back();
    const unsigned seen =
        read_object<kName | kWords>(item, [&](unsigned key, ondemand::value& value) {
          if (key == kName) region.name = get_string(value);
          if (key == kWords) region.words = get_integer(value);
        });
    require_keys(seen, kName | kWords, "a region");
  }

  void read_body(ondemand::value& value, std::size_t depth) {
    if (depth > kMaxNesting) bad_input("body: loops nest more than {} deep", kMaxNesting);
    read_list(value, [&](ondemand::value& item) { read_node(item, depth); });
  }

  void read_node(ondemand::value& item, std::size_t depth) {
    const std::size_t id = program_.nodes.size();
    program_.nodes.emplace_back();
    Node node{.first_operand = static_cast<std::uint32_t>(program_.operands.size())};
    Operand destination;
    const unsigned seen = read_object<kLoopKeys | kOp | kDst | kSrc | kImm | kPredicate>(
        item, [&](unsigned key, ondemand::value& value) {
          switch (key) {
            case kOp:
              node.op = read_opcode(value);
              break;
            case kDst:
              destination = read_operand(value);
              break;
            case kSrc:
              read_list(value, [&](ondemand::value& source) {
                program_.operands.push_back(read_operand(source));
              });
              break;
            case kImm:
              node.imm = read_word(value);
              break;
            case kPredicate:
              node.predicate = read_predicate(value);
              break;
            case kLoop:
              node.variable = variables_.number_of(get_string(value));
              break;
            case kStart:
              node.start = get_integer(value);
              break;
            case kCount:
              node.count = static_cast<std::uint64_t>(get_integer(value));
              break;
            default:
              read_body(value, depth + 1);
              break;
          }
        });
    if ((seen & kOp) == 0 && (seen & kLoopKeys) != 0) {
      node.op = Op::loop;
      require_keys(seen, kLoopKeys, "a loop");
    } else {
      check_instruction(node, seen);
      if (has_destination(node.op)) program_.operands.push_back(destination);
    }
    node.end = static_cast<NodeId>(program_.nodes.size());
    program_.nodes[id] = node;
  }

  void check_instruction(const Node& node, unsigned seen) const {
    unsigned wanted = kOp | (node.op == Op::set ? kImm : kSrc);
    if (has_destination(node.op)) wanted |= kDst;
    if (node.op == Op::cmp) wanted |= seen & kPredicate;
    require_keys(seen, wanted, name_of(node.op));
    const std::size_t sources = program_.operands.size() - node.first_operand;
    if (sources != source_count(node.op))
      fail("{} takes {} sources, but src has {}", name_of(node.op), source_count(node.op), sources);
  }

  Op read_opcode(ondemand::value& value) const {
    const std::string_view name = get_string(value);
    if (const auto op = opcode_named(name)) return *op;
    fail("{}", unknown_opcode(name));
  }

  Predicate read_predicate(ondemand::value& value) const {
    const std::string_view name = get_string(value);
    if (const auto predicate = predicate_named(name)) return *predicate;
    fail("unknown predicate {:?}; the predicates are {}", name, fmt::join(kPredicateNames, " "));
  }

  Word read_word(ondemand::value& value) const {
    const std::int64_t word = get_integer(value);
    if (!std::in_range<Word>(word)) fail("is {}, but must be a raw word in 0..4294967295", word);
    return static_cast<Word>(word);
  }

  [[gnu::flatten]] Operand read_operand(ondemand::value& item) {
    Operand operand{.first_term = static_cast<std::uint32_t>(program_.terms.size())};
    const unsigned seen =
        read_object<kOperandKeys>(item, [&](unsigned key, ondemand::value& value) {
          if (key == kRegion) operand.region = regions_.number_of(get_string(value));
          if (key == kOffset) operand.offset = get_integer(value);
          if (key == kCoefficients) read_terms(value, operand);
        });
    require_keys(seen, kOperandKeys, "an operand");
    return operand;
  }

  void read_terms(ondemand::value& value, Operand& operand) {
    for (ondemand::field field : get<ondemand::object>(value, "an object")) {
      const std::string_view name = key_of(field);
      const std::uint32_t variable = variables_.number_of(name);
      if (operand.term_count == kMaxNesting) fail("names more variables than loops can nest");
      if (std::ranges::contains(program_.terms_of(operand), variable, &Term::variable))
        fail("key {:?} is given twice", name);
      enter(name);
      program_.terms.push_back({.coefficient = get_integer(field.value()), .variable = variable});
      ++operand.term_count;
      leave();
    }
  }

  void resolve_names() {
    program_.names = {variables_.strings.begin(), variables_.strings.end()};
    std::vector<std::optional<std::uint32_t>> declared(regions_.strings.size());
    for (std::uint32_t index = 0; const Region& region : program_.regions) {
      if (const auto used = regions_.numbers.find(region.name); used != regions_.numbers.end())
        declared[used->second] = index;
      ++index;
    }
    for (NodeId id = 0; id < program_.nodes.size(); ++id) {
      for (std::size_t index = 0; index < operand_count(program_.nodes[id].op); ++index) {
        std::uint32_t& region = program_.operands[program_.nodes[id].first_operand + index].region;
        if (!declared[region]) {
          bad_input("{}.region: unknown region {:?}", program_.path_of(id, index),
                    excerpt(regions_.strings[region], 60));
        }
        region = *declared[region];
      }
    }
    link(program_);
  }

  ondemand::parser parser_;
  Program program_;
  Interner regions_;
  Interner variables_;
};

/// A syntax error can look like another fault, and the fast parser cannot say where it is.
[[noreturn]] void refuse(const Document& document, std::string cause) {
  try {
    std::ignore = canonical_json(document.text());
  } catch (const InputError& syntax) {
    cause = syntax.what();
  }
  bad_input("{}: {}", document.name(), cause);
}

}  // namespace

Program read_program(const Document& document) {
  try {
    return Reader().read(document.text());
  } catch (const simdjson::simdjson_error& error) {
    if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
    refuse(document, fmt::format("not valid JSON: {}", error.what()));
  } catch (const InputError& error) {
    refuse(document, error.what());
  }
}

}  // namespace tandem::grid

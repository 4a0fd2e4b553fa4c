#include "grid/optimize/interchange.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <unordered_set>

#include "grid/optimize/dependence.h"
#include "grid/optimize/expansion.h"

namespace tandem::grid::plan {
namespace {

/// Statements of a body that stay together: one oversized loop, or a stretch of others.
struct Section {
  Code code;                   // as on the first trip of every loop around it
  Int block = 0;               // an oversized loop's trips in a block
  std::vector<Section> inner;  // or its body's sections, if even one trip is too large

  [[nodiscard]] bool is_oversized() const { return block > 0 || !inner.empty(); }
};

bool is_one_stretch(std::span<const Section> sections) {
  return sections.size() == 1 && !sections[0].is_oversized();
}

/// Blocks that leave no trips over keep the loops around them a perfect nest. Any other nest is
/// unrolled, so the more trips those loops make, the smaller a block may be for it.
Int even_block(Int trips, Int most, Int trips_around) {
  for (Int block = most; block > most / trips_around && trips / block <= kTileWords; --block) {
    if (trips % block == 0) return block;
  }
  return most;
}

/// Statements that touch more words than two blocks do are parted.
std::vector<Section> sections_of(Code body, Int block_words, Int trips_around) {
  std::vector<Section> sections;
  std::unordered_set<Int> stretch_words;
  for (Statement& statement : body) {
    const std::vector<Use> uses = AccessMap(alone(statement)).uses();
    const auto words = uses | std::views::transform(&Use::word);
    if (std::ssize(uses) > 2 * block_words && statement.count > 1) {
      Section& section = sections.emplace_back();
      section.inner =
          sections_of(body_at(statement, 0), block_words, trips_around * statement.count);
      if (is_one_stretch(section.inner)) {
        const Int most = std::max<Int>(statement.count * block_words / std::ssize(uses), 1);
        section = {.block = even_block(statement.count, most, trips_around)};
      }
    } else {
      stretch_words.insert_range(words);
      if (sections.empty() || sections.back().is_oversized() ||
          std::ssize(stretch_words) > 2 * block_words) {
        sections.emplace_back();
        stretch_words = {std::from_range, words};
      }
    }
    sections.back().code.push_back(std::move(statement));
  }
  return sections;
}

/// Marks the arrays through which a trip passes values from one section or block to the next.
void mark_carriers(std::span<const Section> sections, std::span<const Hull> arrays,
                   std::vector<bool>& carries) {
  for (const Section& section : sections) {
    const AccessMap map(section.code);
    const std::vector<Run> first_trip(section.is_oversized() ? 1 : 0);
    for (const Use& use : map.uses(first_trip)) {
      if (use.exposed) carries[index_of(arrays, use.word)] = true;
    }
    for (const Access& access : map.accesses()) {
      if (section.is_oversized() && access.stride(0) != 0) {
        carries[index_of(arrays, access.word)] = true;
      }
    }
    mark_carriers(section.inner, arrays, carries);
  }
}

/// The carriers that are scratch, of which each trip now needs its own.
std::vector<Hull> arrays_to_expand(const AccessMap& whole, std::span<const Section> sections) {
  std::vector<bool> carries(whole.arrays().size());
  mark_carriers(sections, whole.arrays(), carries);
  std::vector<bool> expand(carries.size());
  for (const Access& access : whole.accesses()) {
    if (access.writes) expand[access.array] = carries[access.array];
  }
  for (const Access& access : whole.accesses()) {
    if (access.stride(0) != 0) expand[access.array] = false;
  }
  std::vector<Hull> arrays;
  for (size_t array = 0; array < expand.size(); ++array) {
    if (expand[array]) arrays.push_back(whole.arrays()[array]);
  }
  return arrays;
}

/// A tile takes several outer trips, so what each keeps to itself in one inner trip must be small.
bool keeps_too_much(std::span<const Section> sections, Int block_words, const Expansion& kept) {
  return std::ranges::any_of(sections, [&](const Section& section) {
    if (section.block == 0) return keeps_too_much(section.inner, block_words, kept);
    const std::vector<Use> uses = AccessMap(section.code).uses(std::array{Run{}});
    return std::ranges::count_if(uses, [&](const Use& use) { return kept.has(use.word); }) >
           block_words;
  });
}

/// Calls `change(address)` on each operand, with its strides listed down to `depth` at least.
Code with_addresses(Code code, size_t depth, const std::function<void(Address&)>& change) {
  for_each_operand(code, [&](Address& address, auto) {
    address.strides.resize(std::max(address.strides.size(), depth + 1));
    change(address);
    while (!address.strides.empty() && address.strides.back() == 0) address.strides.pop_back();
  });
  return code;
}

/// `for q: for n: ...`, with q at `depth`, as `for b: for q: for n < block: ...`, and then the
/// trips left over.
void add_in_blocks(Int outer_trips, const Statement& inner, size_t depth, Int block, Code& code) {
  const auto nest = [&](Int trips, const std::function<void(Address&)>& change) {
    return loop_of(outer_trips, {loop_of(trips, with_addresses(inner.body, depth + 1, change))});
  };
  const auto add_block_stride = [&](Address& address) {
    address.strides.insert(address.strides.begin() + depth, address.strides[depth + 1] * block);
  };
  code.push_back(loop_of(inner.count / block, {nest(block, add_block_stride)}));
  if (const Int rest = inner.count % block; rest > 0) {
    code.push_back(nest(rest, [&](Address& address) {
      address.word += address.strides[depth + 1] * (inner.count - rest);
    }));
  }
}

/// The loop of `trips` at `depth`, moved inside each of its body's sections.
Code sunk(Int trips, CodeView body, size_t depth, std::span<const Section> sections) {
  const auto swap_loops = [&](Address& address) {
    std::swap(address.strides[depth], address.strides[depth + 1]);
  };
  Code code;
  for (const Section& section : sections) {
    const CodeView own = body.first(section.code.size());
    body = body.subspan(own.size());
    if (section.block > 0) {
      add_in_blocks(trips, own[0], depth, section.block, code);
    } else if (section.inner.empty()) {
      code.push_back(loop_of(trips, {std::from_range, own}));
    } else {
      const Code swapped = with_addresses(own[0].body, depth + 1, swap_loops);
      code.push_back(loop_of(own[0].count, sunk(trips, swapped, depth + 1, section.inner)));
    }
  }
  return code;
}

}  // namespace

std::optional<Code> interchanged(const Statement& loop, Int& words, Int block_words) {
  const Code first_trip = body_at(loop, 0);
  const std::vector<Section> sections = sections_of(first_trip, block_words, 1);
  if (is_one_stretch(sections)) return {};
  const AccessMap whole(alone(loop));
  if (std::ranges::contains(sharing_of(whole, 0), Sharing::mixed)) return {};
  const auto expansion = Expansion::of(loop, arrays_to_expand(whole, sections), words);
  if (!expansion || keeps_too_much(sections, block_words, *expansion)) return {};
  Code code = sunk(loop.count, expansion->applied_to(loop.body), 0, sections);
  code.append_range(expansion->last_values());
  words = expansion->end();
  return code;
}

}  // namespace tandem::grid::plan

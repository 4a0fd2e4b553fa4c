#include "grid/optimize/interchange.h"

#include <algorithm>

#include "grid/optimize/dependence.h"

namespace tandem::grid::plan {
namespace {

/// A block of an inner loop touches about this many words.
constexpr Int kBlockWords = kTileWords / 4;

constexpr Int kMostNewWords = Int{1} << 23;

/// Statements of the body that stay together: one oversized loop, or a stretch of others.
struct Section {
  size_t first = 0;
  size_t count = 0;
  Int block = 0;  // an oversized loop's trips in a block
};

std::vector<Section> sections_of(CodeView body) {
  std::vector<Section> sections;
  for (size_t index = 0; index < body.size(); ++index) {
    const Int words = std::ssize(AccessMap(alone(body[index])).uses());
    if (words > 2 * kBlockWords) {
      const Int block = std::max<Int>(body[index].count * kBlockWords / words, 1);
      sections.push_back({index, 1, block});
    } else if (sections.empty() || sections.back().block > 0) {
      sections.push_back({index, 1});
    } else {
      ++sections.back().count;
    }
  }
  return sections;
}

/// The private arrays through which a trip passes values from one section or block to the next.
std::vector<bool> arrays_to_expand(const AccessMap& whole, CodeView body,
                                   std::span<const Section> sections) {
  const std::span<const Hull> arrays = whole.arrays();
  std::vector<bool> carries(arrays.size());
  for (const Section& section : sections) {
    const AccessMap map(body.subspan(section.first, section.count));
    const std::vector<Run> first_trip(section.block > 0 ? 1 : 0);
    for (const Use& use : map.uses(first_trip)) {
      if (use.exposed) carries[index_of(arrays, use.word)] = true;
    }
    for (const Access& access : map.accesses()) {
      if (section.block > 0 && access.stride(0) != 0) carries[index_of(arrays, access.word)] = true;
    }
  }
  std::vector<bool> expand(arrays.size());
  for (const Access& access : whole.accesses()) {
    if (access.writes) expand[access.array] = carries[access.array];
  }
  for (const Access& access : whole.accesses()) {
    if (access.stride(0) != 0) expand[access.array] = false;
  }
  return expand;
}

/// `for q: for n: ...` as `for b: for q: for n < block: ...`, and then the trips left over.
void add_in_blocks(const Statement& nest, Int block, Code& code) {
  const Int trips = nest.body[0].count;
  const Run all{.count = nest.count};
  Code blocks = restricted(alone(nest), std::array{all, Run{.count = block}});
  const auto add_block_stride = [&](Address& address, const Address& original) {
    address.strides.insert(address.strides.begin(), original.stride(1) * block);
  };
  std::vector<const Address*> originals;
  for_each_operand(alone(nest), [&](const Address& a, auto) { originals.push_back(&a); });
  size_t next = 0;
  for_each_operand(blocks, [&](Address& a, auto) { add_block_stride(a, *originals[next++]); });
  code.push_back(loop_of(trips / block, std::move(blocks)));
  if (const Int rest = trips % block; rest > 0) {
    code.append_range(restricted(alone(nest), std::array{all, Run{trips - rest, rest}}));
  }
}

}  // namespace

std::optional<Code> interchanged(const Statement& loop, Int& words) {
  const Code first_trip = body_at(loop, 0);
  const std::vector<Section> sections = sections_of(first_trip);
  if (std::ranges::none_of(sections, [](const Section& s) { return s.block > 0; })) return {};
  const AccessMap whole(alone(loop));
  if (std::ranges::contains(sharing_of(whole, 0), Sharing::mixed)) return {};
  const std::span<const Hull> arrays = whole.arrays();
  const std::vector<bool> expand = arrays_to_expand(whole, first_trip, sections);

  // A tile takes several outer trips, so what each keeps to itself in one inner trip must be small.
  for (const Section& section : sections) {
    if (section.block == 0) continue;
    const auto is_kept = [&](const Use& use) { return expand[index_of(arrays, use.word)]; };
    const AccessMap inner(alone(first_trip[section.first]));
    if (std::ranges::count_if(inner.uses(std::array{Run{}}), is_kept) > kBlockWords) return {};
  }

  std::vector<Int> shifts(arrays.size());
  Int end = words;
  for (size_t array = 0; array < arrays.size(); ++array) {
    if (!expand[array]) continue;
    if (loop.count > (words + kMostNewWords - end) / arrays[array].size()) return {};
    shifts[array] = end - arrays[array].low;
    end += loop.count * arrays[array].size();
  }
  Code last_values;
  for (const Use& use : AccessMap(first_trip).uses()) {
    const size_t array = index_of(arrays, use.word);
    if (!expand[array]) continue;
    if (use.exposed) return {};
    const Int last = use.word + shifts[array] + (loop.count - 1) * arrays[array].size();
    last_values.push_back(copy_of({use.word}, {last}));
  }
  Code body = loop.body;
  for_each_operand(body, [&](Address& address, auto) {
    const size_t array = index_of(arrays, address.word);
    if (!expand[array]) return;
    address.word += shifts[array];
    address.strides.resize(std::max<size_t>(address.strides.size(), 1));
    address.strides[0] = arrays[array].size();
  });

  Code code;
  for (const Section& section : sections) {
    const auto first = body.begin() + section.first;
    Statement part = loop_of(loop.count, {first, first + section.count});
    if (section.block > 0) {
      add_in_blocks(part, section.block, code);
    } else {
      code.push_back(std::move(part));
    }
  }
  code.append_range(last_values);
  words = end;
  return code;
}

}  // namespace tandem::grid::plan

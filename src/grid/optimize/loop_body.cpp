#include "grid/optimize/loop_body.h"

#include <algorithm>
#include <map>

#include "grid/optimize/dependence.h"
#include "grid/plan/plan.h"

namespace tandem::grid::plan {
namespace {

constexpr Int kMostSlots = Int{1} << 24;

/// An array, and how the sequential loops move some operands in it.
using Motion = std::pair<size_t, std::vector<Int>>;

struct Buffer {
  Hull first_trip;
  Int shift = 0;
};

bool is_still(const Motion& motion) {
  return std::ranges::all_of(motion.second, [](Int stride) { return stride == 0; });
}

/// Calls `visit(address, motion, inner counts)` with the sequential strides taken off each operand.
template <typename Visit>
void for_each_motion(Code& code, const AccessMap& map, size_t levels, Visit&& visit) {
  for_each_operand(code, [&](Address& address, std::span<const Int> counts) {
    Motion motion{index_of(map.arrays(), address.word), address.strides};
    motion.second.resize(levels);
    address.strides.erase(address.strides.begin(),
                          address.strides.begin() + std::min(levels, address.strides.size()));
    visit(address, motion, counts);
  });
}

std::optional<Stream> stream_of(std::span<const Int> strides, std::span<const Int> counts) {
  Stream stream{.strides = {strides.begin(), strides.end()}, .offsets = {0}};
  stream.slot_strides.resize(strides.size());
  for (size_t level = strides.size(); level-- > 0;) {
    const Int inner = std::ssize(stream.offsets);
    if (strides[level] == 0) continue;
    if (counts[level] > kTileWords / inner) return std::nullopt;
    stream.slot_strides[level] = inner;
    for (Int slot = inner; slot < inner * counts[level]; ++slot) {
      stream.offsets.push_back(stream.offsets[slot - inner] + strides[level]);
    }
  }
  return stream;
}

/// Whether no word that a stream writes has two slots.
bool writes_are_apart(const Stream& stream, const Hull& array) {
  if (std::ranges::none_of(stream.words, &StreamWord::stores)) return true;
  std::vector<bool> seen(array.size());
  for (const StreamWord& word : stream.words) {
    for (const Int offset : stream.offsets) {
      auto mark = seen[word.first_word + offset - array.low];
      if (mark) return false;
      mark = true;
    }
  }
  return true;
}

/// Whether all the operands in each written array move alike.
bool writes_move_alike(const std::map<Motion, Buffer>& buffers, const AccessMap& map) {
  std::vector<int> motions(map.arrays().size());
  for (const auto& [motion, buffer] : buffers) ++motions[motion.first];
  return std::ranges::none_of(map.accesses(), [&](const Access& access) {
    return access.writes && motions[access.array] > 1;
  });
}

}  // namespace

size_t sequential_levels(const Statement& loop) {
  size_t levels = 1;
  for (Code inner = body_at(loop, 0); levels < kMaxPlanNesting && !perfect_nest(inner).empty() &&
                                      !trips_are_independent(AccessMap(inner), 0);
       inner = body_at(inner[0], 0)) {
    ++levels;
  }
  return levels;
}

std::optional<LoopBody> loop_body_of(CodeView nest, const AccessMap& map, size_t levels,
                                     Int words) {
  LoopBody body{.first_buffer = words};
  for (size_t level = 0; level < levels; ++level, nest = nest[0].body) {
    body.counts.push_back(nest[0].count);
  }
  std::map<Motion, Buffer> buffers;
  body.code.assign_range(nest);
  for_each_motion(body.code, map, levels, [&](Address& at, Motion& motion, auto counts) {
    const Hull hull = hull_of(at, counts);
    Hull& known = buffers.try_emplace(motion, hull).first->second.first_trip;
    known = {std::min(known.low, hull.low), std::max(known.high, hull.high)};
  });
  if (!writes_move_alike(buffers, map)) return std::nullopt;

  Int end = words;
  std::erase_if(buffers, [](const auto& entry) { return is_still(entry.first); });
  for (auto& [motion, buffer] : buffers) {
    buffer.shift = end - buffer.first_trip.low;
    end += buffer.first_trip.size();
  }
  body.code.assign_range(nest);
  for_each_motion(body.code, map, levels, [&](Address& at, Motion& motion, auto) {
    if (!is_still(motion)) at.word += buffers[motion].shift;
  });
  const AccessMap one_trip(body.code);
  if (!one_trip.can_list()) return std::nullopt;
  body.uses = one_trip.uses();
  std::ranges::sort(body.uses, {}, &Use::word);

  const Int first_slot = end;
  auto use = std::ranges::lower_bound(body.uses, body.first_buffer, {}, &Use::word);
  for (const auto& [motion, buffer] : buffers) {
    std::optional<Stream> stream = stream_of(motion.second, body.counts);
    if (!stream) return std::nullopt;
    for (; use != body.uses.end() && use->word - buffer.shift <= buffer.first_trip.high; ++use) {
      stream->words.push_back(
          {use->word, use->word - buffer.shift, end, use->exposed, use->written});
      end += std::ssize(stream->offsets);
    }
    if (end - first_slot > kMostSlots) return std::nullopt;
    if (!writes_are_apart(*stream, map.arrays()[motion.first])) return std::nullopt;
    body.streams.push_back(*std::move(stream));
  }
  body.end = end;
  return body;
}

}  // namespace tandem::grid::plan

#include "grid/initialisation.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "core/error.h"
#include "grid/footprint.h"
#include "grid/zeroed_array.h"

namespace tandem::grid {
namespace {

/// One bit for each address.
class WordSet {
 public:
  explicit WordSet(std::int64_t words) : bits_((static_cast<std::size_t>(words) / 64) + 1) {}

  [[nodiscard]] bool contains(std::int64_t first, std::int64_t length) const {
    return for_each_mask(first, length, [](const std::uint64_t& bits, std::uint64_t mask) {
      return (bits & mask) == mask;
    });
  }

  /// Returns how many were new.
  std::int64_t insert(std::int64_t first, std::int64_t length) {
    std::int64_t added = 0;
    for_each_mask(first, length, [&](std::uint64_t& bits, std::uint64_t mask) {
      const std::uint64_t fresh = mask & ~bits;
      if (fresh != 0) added += fresh == kAll ? 64 : std::popcount(fresh);
      bits |= mask;
      return true;
    });
    return added;
  }

 private:
  static constexpr std::uint64_t kAll = ~std::uint64_t{0};

  template <class Visit>
  bool for_each_mask(std::int64_t first, std::int64_t length, Visit visit) const {
    const auto from = static_cast<std::size_t>(first);
    const auto last = static_cast<std::size_t>(first + length - 1);
    std::uint64_t mask = kAll << (from % 64);
    for (std::size_t at = from / 64; at < last / 64; ++at, mask = kAll) {
      if (!visit(bits_.span()[at], mask)) return false;
    }
    return visit(bits_.span()[last / 64], mask & (kAll >> (63 - (last % 64))));
  }

  ZeroedArray<std::uint64_t> bits_;
};

/// One operand of one instruction.
struct Use {
  const Operand* operand = nullptr;
  NodeId node = 0;
  bool is_write = false;
};

class Prover {
 public:
  Prover(const Program& program, std::uint64_t max_steps)
      : program_(program),
        max_steps_(max_steps),
        written_(program.words),
        written_in_(program.regions.size()) {}

  std::int64_t prove() {
    std::vector<Use> uses;
    for (NodeId id = 0; id < program_.nodes.size(); id = program_.nodes[id].end) {
      top_ = id;
      collect_uses(id, uses);
      if (program_.nodes[id].is_loop()) drop_reads_of_same_trip(uses);
      follow_trip(kNoNode, uses);
    }
    return std::ranges::fold_left(written_in_, std::int64_t{0}, std::plus{});
  }

 private:
  [[nodiscard]] bool is_full(std::uint32_t region) const {
    return written_in_[region] == program_.regions[region].words;
  }

  /// The uses in and under a node, in file order, but for those of regions that are all written.
  void collect_uses(NodeId top, std::vector<Use>& uses) const {
    uses.clear();
    for (NodeId id = top; id < program_.nodes[top].end; ++id) {
      const Node& node = program_.nodes[id];
      if (node.runs == 0) continue;
      std::size_t index = 0;
      for (const Operand& operand : program_.operands_of(node)) {
        const bool is_write = index++ == source_count(node.op);
        if (!is_full(operand.region))
          uses.push_back({.operand = &operand, .node = id, .is_write = is_write});
      }
    }
  }

  /// A read that is spelt like an earlier write finds its word written on every trip.
  void drop_reads_of_same_trip(std::vector<Use>& uses) const {
    const auto moves_with = [&](const Operand& a, const Operand& b) {
      return std::ranges::all_of(program_.terms_of(a), [&](const Term& term) {
        return !program_.moves(term) || program_.stride(b, term.loop) == term.coefficient;
      });
    };
    std::unordered_map<std::uint64_t, const Operand*> writes;
    std::vector<Use> kept;
    for (const Use& use : uses) {
      const Operand& operand = *use.operand;
      auto key = static_cast<std::uint64_t>(operand.address);
      for (const Term& term : program_.terms_of(operand)) {
        if (program_.moves(term))
          key += (static_cast<std::uint64_t>(term.coefficient) * (term.loop + 1)) << 29;
      }
      const auto earlier = writes.find(key);
      const bool repeats = earlier != writes.end() && earlier->second->address == operand.address &&
                           moves_with(operand, *earlier->second) &&
                           moves_with(*earlier->second, operand);
      if (repeats) continue;
      if (use.is_write) writes[key] = &operand;
      kept.push_back(use);
    }
    uses = std::move(kept);
  }

  /// Follows the uses through one trip of `loop`, or through the program's own body.
  void follow_trip(NodeId loop, std::span<const Use> uses) {
    spend(uses.size());
    for (auto use = uses.begin(); use != uses.end();) {
      NodeId child = use->node;
      if (program_.nodes[child].parent == loop) {
        touch(*use++);
        continue;
      }
      while (program_.nodes[child].parent != loop) child = program_.nodes[child].parent;
      const auto end =
          std::ranges::lower_bound(use, uses.end(), program_.nodes[child].end, {}, &Use::node);
      follow_loop(child, {use, end});
      use = end;
    }
  }

  void follow_loop(NodeId loop, std::vector<Use> uses) {
    for (std::uint64_t trip = 0; trip < program_.nodes[loop].count; ++trip) {
      if ((trip & (trip - 1)) == 0)
        settle(uses, trip);  // at 0, 1, 2, 4...: seldom, yet never much too late
      if (uses.empty()) return;
      trips_.push_back(trip);
      follow_trip(loop, uses);
      trips_.pop_back();
    }
  }

  /// Removes the uses that need no following from `trip` on, and marks the words that they will
  /// write.
  void settle(std::vector<Use>& uses, std::uint64_t trip) {
    const auto remaining = [&](const Use& use) {
      spend(kStepsPerFootprint);
      Footprint footprint = footprint_of(program_, *use.operand, trips_, trip);
      footprint.simplify_as_set();
      return footprint;
    };
    std::erase_if(uses, [&](const Use& use) {
      return is_full(use.operand->region) || (!use.is_write && is_written(remaining(use)));
    });
    std::vector<std::uint32_t> watched;
    for (const Use& use : uses) {
      if (!use.is_write) watched.push_back(use.operand->region);
    }
    std::ranges::sort(watched);
    std::erase_if(uses, [&](const Use& use) {
      const std::uint32_t region = use.operand->region;
      if (std::ranges::binary_search(watched, region)) return false;
      if (!is_full(region)) mark(region, remaining(use));
      return true;
    });
  }

  bool is_written(const Footprint& footprint) {
    const auto run_is_written = [&](std::int64_t first, std::int64_t length,
                                    std::uint64_t /*times*/) {
      spend(steps_for(length));
      return written_.contains(first, length);
    };
    if (!written_.contains(footprint.first, 1)) return false;
    const std::int64_t extent = footprint.last() - footprint.first + 1;
    if (steps_for(extent) < footprint.work() && run_is_written(footprint.first, extent, 1))
      return true;
    return for_each_run(footprint, run_is_written);
  }

  void mark(std::uint32_t region, const Footprint& footprint) {
    for_each_run(footprint, [&](std::int64_t first, std::int64_t length, std::uint64_t /*times*/) {
      spend(steps_for(length));
      written_in_[region] += written_.insert(first, length);
      return true;
    });
  }

  void touch(const Use& use) {
    const std::int64_t address = program_.address_of(*use.operand, trips_);
    if (use.is_write) {
      written_in_[use.operand->region] += written_.insert(address, 1);
    } else if (!written_.contains(address, 1)) {
      refuse(use, address);
    }
  }

  [[noreturn]] void refuse(const Use& use, std::int64_t address) const {
    const Node& node = program_.nodes[use.node];
    std::string iteration;
    for (const NodeId id : program_.loops_around(use.node)) {
      const Node& loop = program_.nodes[id];
      const __int128 value = static_cast<__int128>(loop.start) + trips_[loop.depth];
      iteration += fmt::format("{}{} = {}", iteration.empty() ? " at " : ", ",
                               program_.names[loop.variable], value);
    }
    const Region& region = program_.regions[use.operand->region];
    const auto index = static_cast<std::size_t>(use.operand - program_.operands_of(node).data());
    throw InputError(fmt::format(
        "{}: {}{} reads {}[{}] (address {}), which is uninitialised: nothing has written it",
        program_.path_of(use.node, index), name_of(node.op), iteration, region.name,
        address - region.first_address, address));
  }

  static std::uint64_t steps_for(std::int64_t words) {
    return 1 + (static_cast<std::uint64_t>(words) / 512);
  }

  void spend(std::uint64_t steps) {
    steps_ += steps;
    if (steps_ <= max_steps_) return;
    throw InputError(
        fmt::format("{}: too complex: proving that every word is written before it is read takes "
                    "more than {} steps. "
                    "Setting this loop's regions to zero beforehand makes the proof trivial",
                    program_.path_of(top_), max_steps_));
  }

  static constexpr std::uint64_t kStepsPerFootprint = 16;

  const Program& program_;
  std::uint64_t max_steps_;
  std::uint64_t steps_ = 0;
  NodeId top_ = 0;
  WordSet written_;
  std::vector<std::int64_t> written_in_;  // by region
  std::vector<std::uint64_t> trips_;      // of the loops being followed
};

}  // namespace

std::int64_t prove_initialised(const Program& program, std::uint64_t max_steps) {
  return Prover(program, max_steps).prove();
}

}  // namespace tandem::grid

#include "grid/execute/lanes.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "grid/footprint.h"

namespace tandem::grid {
namespace {

// Packing consecutive words pays, through alignment and fewer cache conflicts, once each is used
// this often.
constexpr std::uint64_t kReuseWorthPacking = 16;
constexpr std::int64_t kMaxPackedRows = 1024;

struct Use {
  std::uint32_t operand = 0;
  NodeId node = 0;
  bool is_write = false;
  std::int64_t low = 0;  // of its addresses over the whole run
  std::int64_t high = 0;
};

/// What one lane does to a row.
struct RowUse {
  bool read = false;  // of shared scratch: read before the lane has written it
  bool written = false;
};

/// Operands that move together in the outer loops and from lane to lane.
struct Group {
  std::vector<Use> uses;
  Window window;
  bool is_written = false;
  std::vector<RowUse> rows;

  [[nodiscard]] bool is_scratch() const { return is_written && window.lane_stride == 0; }
  RowUse& row_at(std::int64_t address) {
    return rows[static_cast<std::size_t>((address - window.first) / window.spacing)];
  }
};

class Analysis {
 public:
  Analysis(const Program& program, NodeId head, NodeId lane, std::int64_t budget)
      : program_(program),
        head_(head),
        lane_(lane),
        budget_(budget),
        first_operand_(program.nodes[head].first_operand) {}

  std::optional<LaneLoop> run() {
    const std::vector<Use> uses = collect_uses();
    if (!form_groups(uses) || !mark_scratch(uses.size())) return std::nullopt;
    LaneLoop result{.head = head_, .lane = lane_, .bindings = std::vector<Binding>(uses.size())};
    for (Group& group : groups_) {
      const std::optional<Binding::Kind> kind = classify(group);
      if (!kind) return std::nullopt;
      const Binding binding{.kind = *kind,
                            .window = static_cast<std::uint32_t>(result.windows.size())};
      for (const Use& use : group.uses) result.bindings[use.operand - first_operand_] = binding;
      if (kind == Binding::Kind::window) result.windows.push_back(window_of(group));
    }
    return result;
  }

 private:
  [[nodiscard]] bool is_inner(const Term& term) const {
    return term.loop >= head_ && term.loop != lane_;
  }
  [[nodiscard]] std::span<const Term> terms_of(const Use& use) const {
    return program_.terms_of(program_.operands[use.operand]);
  }

  /// By ascending lowest address.
  [[nodiscard]] std::vector<Use> collect_uses() const {
    std::vector<Use> uses;
    for (NodeId id = head_; id < program_.nodes[head_].end; ++id) {
      const Node& node = program_.nodes[id];
      for (std::uint32_t index = 0; index < operand_count(node.op); ++index) {
        const Footprint all = footprint_of(program_, program_.operands[node.first_operand + index]);
        uses.push_back({.operand = node.first_operand + index,
                        .node = id,
                        .is_write = index == source_count(node.op),
                        .low = all.first,
                        .high = all.last()});
      }
    }
    std::ranges::sort(uses, {}, &Use::low);
    return uses;
  }

  /// Fails where a written word may be reached by operands that do not move together.
  bool form_groups(const std::vector<Use>& uses) {
    for (auto use = uses.begin(); use != uses.end();) {
      std::map<std::vector<std::pair<NodeId, std::int64_t>>, Group> by_motion;
      bool is_written = false;
      for (std::int64_t high = use->high; use != uses.end() && use->low <= high; ++use) {
        high = std::max(high, use->high);
        is_written |= use->is_write;
        std::vector<std::pair<NodeId, std::int64_t>> motion;
        for (const Term& term : terms_of(*use)) {
          if (!is_inner(term)) motion.emplace_back(term.loop, term.coefficient);
        }
        by_motion[motion].uses.push_back(*use);
      }
      if (is_written && by_motion.size() > 1) return false;
      for (auto& [motion, group] : by_motion) {
        group.is_written = is_written;
        lay_out_rows(group);
        groups_.push_back(std::move(group));
      }
    }
    return true;
  }

  /// The words that the first lane touches on the outer loops' first trips. All others are shifts
  /// of them.
  [[nodiscard]] Footprint lane_footprint(const Use& use) const {
    Footprint footprint{.first = program_.operands[use.operand].address};
    for (const Term& term : terms_of(use)) {
      if (is_inner(term))
        footprint.extend(term.coefficient,
                         static_cast<std::int64_t>(program_.nodes[term.loop].count));
    }
    footprint.simplify_as_set();
    return footprint;
  }

  void lay_out_rows(Group& group) const {
    Window& window = group.window;
    window.anchor = group.uses.front().operand;
    window.lane_stride = program_.stride(program_.operands[window.anchor], lane_);
    window.first = program_.operands[window.anchor].address;
    std::int64_t last = window.first;
    std::int64_t spacing = 0;
    for (const Use& use : group.uses) {
      const Footprint footprint = lane_footprint(use);
      spacing = std::gcd(spacing, footprint.first - window.first);
      for (const Axis& axis : footprint.axes) spacing = std::gcd(spacing, axis.stride);
      window.first = std::min(window.first, footprint.first);
      last = std::max(last, footprint.last());
    }
    window.spacing = std::max<std::int64_t>(spacing, 1);
    window.rows = ((last - window.first) / window.spacing) + 1;
  }

  bool allocate_rows(Group& group) {
    budget_ -= group.window.rows;
    if (budget_ >= 0) group.rows.resize(static_cast<std::size_t>(group.window.rows));
    return budget_ >= 0;
  }

  /// Whether scratch is read before it is written depends on order, so this walks one lane.
  bool mark_scratch(std::size_t operands) {
    scratch_of_.resize(operands);
    moves_scratch_.resize(program_.nodes[head_].end - head_);
    for (Group& group : groups_) {
      if (!group.is_scratch()) continue;
      if (!allocate_rows(group)) return false;
      for (const Use& use : group.uses) {
        scratch_of_[use.operand - first_operand_] = &group;
        for (const Term& term : terms_of(use)) {
          if (!is_inner(term)) continue;
          // In a loop moved inside the lanes, a value could pass to a later trip from the wrong
          // lane.
          if (term.loop < lane_) return false;
          moves_scratch_[term.loop - head_] = true;
        }
      }
    }
    trips_.resize(kMaxNesting);
    return walk_body(lane_);
  }

  bool walk_body(NodeId loop) {
    for (NodeId id = loop + 1; id < program_.nodes[loop].end; id = program_.nodes[id].end) {
      const Node& node = program_.nodes[id];
      if (--budget_ < 0) return false;
      if (!node.is_loop()) {
        if (!walk_instruction(node)) return false;
        continue;
      }
      const std::uint64_t count = moves_scratch_[id - head_] ? node.count : 1;
      for (trips_[node.depth] = 0; trips_[node.depth] < count; ++trips_[node.depth]) {
        if (!walk_body(id)) return false;
      }
    }
    return true;
  }

  /// False if the lane writes a word that it read first, and so takes from the lane before it.
  bool walk_instruction(const Node& node) {
    for (std::uint32_t index = 0; index < operand_count(node.op); ++index) {
      Group* group = scratch_of_[node.first_operand + index - first_operand_];
      if (group == nullptr) continue;
      RowUse& row =
          group->row_at(program_.address_of(program_.operands[node.first_operand + index], trips_));
      row.written |= index == source_count(node.op);
      row.read |= !row.written;
      if (row.read && row.written) return false;
    }
    return true;
  }

  bool mark_rows(Group& group) {
    if (!allocate_rows(group)) return false;
    return std::ranges::all_of(group.uses, [&](const Use& use) {
      return for_each_run(lane_footprint(use), [&](std::int64_t first, std::int64_t length,
                                                   std::uint64_t /*times*/) {
        for (std::int64_t address = first; address < first + length; ++address) {
          RowUse& row = group.row_at(address);
          (use.is_write ? row.written : row.read) = true;
        }
        budget_ -= length;
        return budget_ >= 0;
      });
    });
  }

  /// Two lanes meet where their rows are a whole number of lane strides apart, and fewer than there
  /// are lanes.
  [[nodiscard]] bool lanes_collide(const Group& group) const {
    const std::int64_t stride = std::abs(group.window.lane_stride);
    const auto lanes = static_cast<std::int64_t>(program_.nodes[lane_].count);
    std::vector<std::tuple<std::int64_t, std::int64_t, bool>> words;
    for (std::int64_t offset = 0; const RowUse& row : group.rows) {
      if (row.read || row.written)
        words.emplace_back(offset % stride, offset / stride, row.written);
      offset += group.window.spacing;
    }
    std::ranges::sort(words);
    const auto collide = [&](const auto& a, const auto& b) {
      const auto& [a_residue, a_step, a_written] = a;
      const auto& [b_residue, b_step, b_written] = b;
      return a_residue == b_residue && b_step - a_step < lanes && (a_written || b_written);
    };
    return std::ranges::adjacent_find(words, collide) != words.end();
  }

  [[nodiscard]] bool is_worth_packing(const Group& group) const {
    Uint128 accesses = 0;
    for (const Use& use : group.uses) accesses += program_.nodes[use.node].runs;
    const Uint128 lanes = Uint128{program_.nodes[head_].runs} * program_.nodes[lane_].count;
    const std::int64_t rows = group.window.rows;
    return rows <= kMaxPackedRows &&
           accesses >= lanes * kReuseWorthPacking * static_cast<Uint128>(rows);
  }

  /// Nothing if the group carries a value from one lane to another.
  std::optional<Binding::Kind> classify(Group& group) {
    if (group.is_scratch()) return Binding::Kind::window;
    if (group.window.lane_stride == 0) return Binding::Kind::uniform;
    const bool is_direct = group.window.lane_stride == 1 && !is_worth_packing(group);
    if ((group.is_written || !is_direct) && !mark_rows(group)) return std::nullopt;
    if (group.is_written && lanes_collide(group)) return std::nullopt;
    return is_direct ? Binding::Kind::direct : Binding::Kind::window;
  }

  static Window window_of(const Group& group) {
    Window window = group.window;
    for (std::uint32_t index = 0; const RowUse& row : group.rows) {
      if (row.read) window.loaded.push_back(index);
      if (row.written) window.stored.push_back(index);
      if (row.read || row.written) ++window.rows_used;
      ++index;
    }
    return window;
  }

  const Program& program_;
  NodeId head_;
  NodeId lane_;
  std::int64_t budget_;
  std::uint32_t first_operand_;
  std::vector<Group> groups_;
  std::vector<Group*> scratch_of_;   // by operand under the head
  std::vector<bool> moves_scratch_;  // by node under the head
  std::vector<std::uint64_t> trips_;
};

}  // namespace

std::optional<LaneLoop> analyse_lanes(const Program& program, NodeId head, NodeId lane,
                                      std::int64_t budget) {
  return Analysis(program, head, lane, budget).run();
}

}  // namespace tandem::grid

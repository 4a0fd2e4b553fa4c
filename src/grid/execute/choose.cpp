#include "grid/execute/choose.h"

#include <algorithm>

#include "grid/footprint.h"

namespace tandem::grid {
namespace {

// The interpreter's rough costs, in processor cycles.
constexpr double kScalarStep = 5;
constexpr double kTrip = 3;
constexpr double kLoopEntry = 10;
constexpr double kAddLatency = 2.5;
constexpr double kVectorStep = 8;
constexpr double kPerVector = 1.5;
constexpr double kDotPerVector = 0.7;
constexpr double kStrip = 30;
constexpr double kPerRow = 4;
constexpr double kPerGatheredWord = 1.3;
constexpr double kWorthAnalysing = 4'000;
constexpr double kWorthThreads = 40'000;

constexpr std::int64_t kMaxAnalysisSteps = std::int64_t{1} << 26;
constexpr std::int64_t kMaxWindowWords = std::int64_t{1} << 24;
constexpr std::int64_t kCacheWords = 8192;  // a strip's windows should fit the first-level cache
constexpr NodeId kMaxLoopsMovedInside = 4;

std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

class Chooser {
 public:
  Chooser(const Program& program, Strategy strategy)
      : program_(program), eager_(strategy == Strategy::eager) {}

  LaneChoices run() && {
    for (NodeId id = 0; id < program_.nodes.size(); id = program_.nodes[id].end) choose(id);
    return std::move(choices_);
  }

 private:
  [[nodiscard]] double count_of(NodeId loop) const {
    return static_cast<double>(program_.nodes[loop].count);
  }

  /// The cost of running a node once, in the best way found.
  double choose(NodeId id) {
    const Node& node = program_.nodes[id];
    if (!node.is_loop()) return kScalarStep;
    if (is_dot_product(program_, id)) return kLoopEntry + (count_of(id) * kAddLatency);
    double trip = kTrip;
    for (NodeId child = id + 1; child < node.end; child = program_.nodes[child].end)
      trip += choose(child);
    double best = kLoopEntry + (count_of(id) * trip);

    const double total = best * static_cast<double>(node.runs);
    if (total < kWorthAnalysing && !eager_) return best;
    const auto budget =
        eager_ ? kMaxAnalysisSteps
               : static_cast<std::int64_t>(std::min<double>(total / 64, kMaxAnalysisSteps));
    for (NodeId lane = id; lane <= id + kMaxLoopsMovedInside && program_.nodes[lane].is_loop() &&
                           program_.nodes[lane].end == node.end;
         ++lane) {
      std::optional<LaneLoop> loop = analyse_lanes(program_, id, lane, budget);
      const std::int64_t width = loop ? width_for(*loop) : 0;
      if (!loop || width == 0) continue;
      const double cost = cost_of(*loop, width);
      if (cost >= best && (!eager_ || choices_.contains(id))) continue;
      best = cost;
      choices_[id] = {
          .loop = std::move(*loop), .width = width, .threaded = eager_ || cost > kWorthThreads};
    }
    return best;
  }

  /// Equal strips, as wide as the cache allows. 0 if the windows are too large at any width.
  [[nodiscard]] std::int64_t width_for(const LaneLoop& loop) const {
    std::int64_t rows = 1;
    std::int64_t rows_used = 1;
    for (const Window& window : loop.windows) {
      rows += window.rows;
      rows_used += window.rows_used;
    }
    const std::int64_t cached = std::clamp<std::int64_t>(kCacheWords / rows_used / 64, 1, 8) * 64;
    const std::int64_t varied = kLaneBlock << (loop.head % 3);
    const std::int64_t widest =
        std::min(eager_ ? varied : cached, kMaxWindowWords / rows / kLaneBlock * kLaneBlock);
    if (widest == 0) return 0;
    const auto lanes = static_cast<std::int64_t>(program_.nodes[loop.lane].count);
    return divide_up(divide_up(lanes, divide_up(lanes, widest)), kLaneBlock) * kLaneBlock;
  }

  [[nodiscard]] double cost_of(const LaneLoop& loop, std::int64_t width) const {
    const auto strips = static_cast<double>(
        divide_up(static_cast<std::int64_t>(program_.nodes[loop.lane].count), width));
    const auto vectors = static_cast<double>(divide_up(width, kLaneBlock));
    double strip = body_cost(loop.lane, vectors);
    for (NodeId moved = loop.lane; moved-- > loop.head;)
      strip = kLoopEntry + (count_of(moved) * (strip + kTrip));
    for (const Window& window : loop.windows) {
      const bool gathers = window.lane_stride != 0 && window.lane_stride != 1;
      const double row =
          kPerRow + (gathers ? kPerGatheredWord * count_of(loop.lane) / strips : vectors);
      strip += row * static_cast<double>(window.loaded.size() + window.stored.size());
    }
    return kLoopEntry + (strips * (kStrip + strip));
  }

  [[nodiscard]] double body_cost(NodeId loop, double vectors) const {
    double cost = 0;
    for (NodeId id = loop + 1; id < program_.nodes[loop].end; id = program_.nodes[id].end) {
      if (!program_.nodes[id].is_loop()) {
        cost += kVectorStep + (kPerVector * vectors);
      } else if (is_dot_product(program_, id)) {
        cost += kLoopEntry + (count_of(id) * std::max(kAddLatency, kDotPerVector * vectors));
      } else {
        cost += kLoopEntry + (count_of(id) * (kTrip + body_cost(id, vectors)));
      }
    }
    return cost;
  }

  const Program& program_;
  bool eager_;
  LaneChoices choices_;
};

bool is_same_word(const Program& program, const Operand& a, const Operand& b) {
  const auto same_term = [](const Term& x, const Term& y) {
    return x.loop == y.loop && x.coefficient == y.coefficient;
  };
  return a.address == b.address &&
         std::ranges::equal(program.terms_of(a), program.terms_of(b), same_term);
}

bool never_meet(const Program& program, const Operand& a, const Operand& b) {
  const Footprint x = footprint_of(program, a);
  const Footprint y = footprint_of(program, b);
  return x.last() < y.first || y.last() < x.first;
}

}  // namespace

LaneChoices choose_lanes(const Program& flat, Strategy strategy) {
  return strategy == Strategy::scalar ? LaneChoices{} : Chooser(flat, strategy).run();
}

bool adds_product(const Program& flat, NodeId node) {
  if (flat.nodes[node].op != Op::mul || node + 1 == flat.nodes.size()) return false;
  const Node& next = flat.nodes[node + 1];
  if (next.op != Op::add || next.parent != flat.nodes[node].parent) return false;
  const Operand& product = flat.destination_of(flat.nodes[node]);
  const auto add = flat.operands_of(next);
  return (is_same_word(flat, add[0], add[2]) && is_same_word(flat, add[1], product)) ||
         (is_same_word(flat, add[1], add[2]) && is_same_word(flat, add[0], product));
}

bool is_dot_product(const Program& flat, NodeId loop) {
  if (flat.nodes[loop].end != loop + 3 || !adds_product(flat, loop + 1)) return false;
  const auto mul = flat.operands_of(flat.nodes[loop + 1]);
  const Operand& product = mul[2];
  const Operand& sum = flat.destination_of(flat.nodes[loop + 2]);
  const auto is_apart = [&](const Operand& fixed) {
    return flat.stride(fixed, loop) == 0 && never_meet(flat, fixed, mul[0]) &&
           never_meet(flat, fixed, mul[1]);
  };
  return is_apart(product) && is_apart(sum) && never_meet(flat, product, sum);
}

}  // namespace tandem::grid

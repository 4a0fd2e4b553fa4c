#include "schedule.h"

#include <algorithm>

namespace stream {
namespace {

using tandem::Rank;
using tandem::Refusal;
using tandem::Result;
using tandem::Workload;

constexpr int64_t kMostTrips = 1 << 24;    // count_t
constexpr int64_t kLongestAxis = 1 << 20;  // coord_t
constexpr int kAbsent = -1;

std::unexpected<Refusal> refuse(const char* cause, int64_t needed = 0, int64_t limit = 0) {
  return std::unexpected(Refusal{.cause = cause, .needed = needed, .limit = limit, .detail = {}});
}

/// For each of the machine's loops, the index of the nest's loop that it runs.
using Indices = std::array<int, kLoopCount>;

std::expected<Indices, Refusal> assign_loops(std::span<const tandem::Loop> loops) {
  Indices at;
  at.fill(kAbsent);
  for (int i = 0; i < std::ssize(loops); ++i) {
    switch (loops[i].rank) {
      case Rank::Image:
        at[kImage] = i;
        break;
      case Rank::Group:
        at[kGroup] = i;
        break;
      case Rank::N:
        at[at[kNOuter] == kAbsent ? kNOuter : kNInner] = i;
        break;
      case Rank::K:
        if (at[kK] != kAbsent) return refuse("split-k");
        at[kK] = i;
        break;
      case Rank::M: {
        const bool innermost = i + 1 == std::ssize(loops);
        if (!innermost && at[kM] != kAbsent) return refuse("rows-order");
        at[innermost ? kRows : kM] = i;
      }
    }
  }
  return at;
}

Schedule place_loops(std::span<const tandem::Loop> loops, const Indices& at) {
  // A missing M or NOuter goes outside everything and a missing K or Rows inside it. A missing
  // NInner goes directly inside NOuter, for which the places leave a gap.
  constexpr int kInside = 2 * tandem::Nest::kMaxLoops;
  Schedule schedule;
  schedule.place[kM] = -4;
  schedule.place[kNOuter] = -2;
  schedule.place[kK] = kInside;
  schedule.place[kRows] = kInside + 1;
  for (int loop = 0; loop < kLoopCount; ++loop) {
    if (at[loop] == kAbsent) continue;
    schedule.trips[loop] = loops[at[loop]].factor;
    if (loop != kRows) schedule.place[loop] = 2 * at[loop];
  }
  if (at[kNInner] == kAbsent) schedule.place[kNInner] = schedule.place[kNOuter] + 1;
  return schedule;
}

/// Blocks of a rank that one run of `loop` covers.
int64_t blocks_inside(const Schedule& schedule, LoopName loop, LoopName outer, LoopName inner,
                      int64_t all) {
  if (!schedule.encloses(loop, inner)) return 1;
  return schedule.encloses(loop, outer) ? all : schedule.trips[inner];
}

int64_t pixels_inside(const Schedule& schedule, LoopName loop) {
  return blocks_inside(schedule, loop, kM, kRows, schedule.pixels);
}

int64_t n_blocks_inside(const Schedule& schedule, LoopName loop) {
  return blocks_inside(schedule, loop, kNOuter, kNInner, schedule.n_blocks);
}

int64_t accumulator_rows(const Schedule& schedule) {
  return schedule.trips[kK] == 1 ? 0 : pixels_inside(schedule, kK) * n_blocks_inside(schedule, kK);
}

int64_t a_rows(const Schedule& schedule) {
  if (!schedule.keeps_a_across_n_inner) return 1;
  const LoopName loop = schedule.keeps_a_across_n_outer ? kNOuter : kNInner;
  return pixels_inside(schedule, loop) * (schedule.encloses(loop, kK) ? schedule.trips[kK] : 1);
}

/// Biases take an entry beside the first tile of K, and scales one beside the last.
int64_t b_tiles(const Schedule& schedule, const Workload& workload) {
  if (!schedule.keeps_b_across_m) return 1;
  const int tables = (workload.bias ? 1 : 0) + (workload.result == Result::requantised ? 1 : 0);
  return n_blocks_inside(schedule, kM) *
         (schedule.encloses(kM, kK) ? schedule.trips[kK] + tables : 1 + std::min(tables, 1));
}

int after_sum_needed(const Workload& workload) {
  if (workload.result == Result::requantised) return 2;
  return workload.bias ? 1 : 0;
}

int64_t longest_axis(const Workload& workload) {
  const auto padded = [](const tandem::Axis& axis) {
    return int64_t{axis.input} + axis.pad_before + axis.pad_after;
  };
  return is_pointwise(workload) ? 1 : std::max(padded(workload.rows), padded(workload.columns));
}

}  // namespace

std::expected<Schedule, Refusal> make_schedule(const Machine& machine, const Workload& workload,
                                               const tandem::Nest& nest) {
  if (const int needed = after_sum_needed(workload); needed > machine.after_sum) {
    return refuse("after-sum", needed, machine.after_sum);
  }
  if (const int64_t needed = longest_axis(workload); needed > kLongestAxis) {
    return refuse("image-size", needed, kLongestAxis);
  }
  const auto array = nest.loops().last(2);
  if (array[0].rank != Rank::K || array[1].rank != Rank::N) return refuse("array");

  const auto loops = nest.loops().first(nest.depth - 2);
  const auto assigned = assign_loops(loops);
  if (!assigned) return std::unexpected(assigned.error());
  const Indices& at = *assigned;

  Schedule schedule = place_loops(loops, at);
  schedule.keeps_a_across_n_outer = nest.a_stage == at[kNOuter];
  schedule.keeps_a_across_n_inner = schedule.keeps_a_across_n_outer || nest.a_stage == at[kNInner];
  schedule.keeps_b_across_m = nest.b_stage == at[kM];
  const int innermost = int(loops.size());
  if (!schedule.keeps_a_across_n_inner && nest.a_stage != innermost) return refuse("staging");
  if (!schedule.keeps_b_across_m &&
      nest.b_stage != (at[kRows] == kAbsent ? innermost : at[kRows])) {
    return refuse("staging");
  }

  schedule.pixels = pixels_of(workload);
  schedule.n_blocks = ceil_div(workload.n, machine.side);
  const struct {
    const char* cause;
    int64_t needed;
    int64_t limit;
  } limits[] = {{"accumulators", accumulator_rows(schedule), machine.accumulator_rows},
                {"a-buffer", a_rows(schedule), machine.a_rows},
                {"b-buffer", b_tiles(schedule, workload), machine.b_tiles},
                {"trip-count", std::ranges::max(schedule.trips), kMostTrips}};
  for (const auto& [cause, needed, limit] : limits) {
    if (needed > limit) return refuse(cause, needed, limit);
  }
  return schedule;
}

}  // namespace stream

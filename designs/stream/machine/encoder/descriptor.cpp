#include "descriptor.h"

#include <bit>

namespace stream {
namespace {

constexpr int64_t kWordBytes = 4;

uint32_t field(int64_t value) { return static_cast<uint32_t>(value); }

/// A pointwise workload runs as images of one pixel, so its length is not limited by coord_t.
tandem::Workload as_walked(tandem::Workload workload) {
  if (is_pointwise(workload)) workload.rows = workload.columns = {};
  return workload;
}

uint32_t order_of(const Schedule& schedule) {
  uint32_t order = 0;
  int bit = 0;
  for (const LoopName outer : {kK, kNInner, kNOuter, kM}) {
    for (const LoopName inner : {kK, kNInner, kNOuter, kM}) {
      order |= uint32_t{schedule.encloses(outer, inner)} << bit++;
    }
  }
  return order;
}

uint32_t flags_of(const tandem::Workload& workload, const tandem::Layout& layout,
                  const Schedule& schedule) {
  uint32_t flags = 0;
  int bit = 0;
  for (const bool flag :
       {schedule.keeps_a_across_n_inner, schedule.keeps_a_across_n_outer, schedule.keeps_b_across_m,
        as_walked(workload).columns.output() == 1, as_walked(workload).rows.output() == 1,
        layout.zero_points >= 0, layout.b_zeros >= 0, layout.biases >= 0, layout.scales >= 0,
        workload.a_unsigned, workload.b_unsigned, workload.c_unsigned, workload.relu,
        workload.result == tandem::Result::int32, workload.result == tandem::Result::requantised}) {
    flags |= uint32_t{flag} << bit++;
  }
  return flags;
}

AxisFields axis_fields(const tandem::Axis& axis) {
  return {.stride = field(axis.stride),
          .turn = field((axis.output() - 2) * axis.stride),
          .dilation = field(axis.dilation),
          .first_tap = field(-axis.pad_before),
          .tap_final = field(axis.taps - 1),
          .size = field(axis.input)};
}

AFields a_fields(const Machine& machine, const tandem::Workload& workload,
                 const tandem::Layout& layout) {
  const tandem::Axis x = as_walked(workload).columns;
  const tandem::Axis y = as_walked(workload).rows;
  const int64_t group = layout.a_pitch / kWordBytes;
  const int64_t pixel = group * workload.groups;
  const int64_t line = pixel * x.input;
  const int64_t image = pixel * workload.columns.input * workload.rows.input;
  const int64_t last_x = (x.output() - 1) * x.stride * pixel;
  const int64_t last_y = (y.output() - 1) * y.stride * line;
  const int64_t last_block = (workload.k - 1) / machine.side * machine.side / kWordBytes;
  return {.origin = field(-y.pad_before * line - x.pad_before * pixel),
          .group_step = field(group),
          .image_step = field(image - (pixel - group)),
          .pixel_x_step = field(x.stride * pixel),
          .pixel_y_step = field(y.stride * line - last_x),
          .pixel_image_step = field(y.input * line - last_y - last_x),
          .tap_x_step = field(x.dilation * pixel - last_block),
          .tap_y_step = field(y.dilation * line - (x.reach() - 1) * pixel - last_block),
          .x = axis_fields(x),
          .y = axis_fields(y)};
}

BFields b_fields(const tandem::Workload& workload, const tandem::Layout& layout) {
  const int64_t pitch = layout.b_pitch / kWordBytes;
  return {.pitch = field(pitch),
          .group_step = field(pitch * workload.taps() * workload.k),
          .zero_points = field(layout.zero_points / kWordBytes),
          .b_zeros = field(layout.b_zeros / kWordBytes),
          .biases = field(layout.biases / kWordBytes),
          .scales = field(layout.scales / kWordBytes)};
}

CFields c_fields(const tandem::Workload& workload, const tandem::Layout& layout) {
  const int64_t group = layout.c_pitch / kWordBytes;
  const int64_t pixel = group * workload.groups;
  return {.group_step = field(group),
          .image_step = field(pixel * pixels_of(workload) - (pixel - group)),
          .pixel_step = field(pixel)};
}

}  // namespace

Descriptor make_descriptor(const Machine& machine, const tandem::Workload& workload,
                           const tandem::Layout& layout, const Schedule& schedule) {
  Descriptor descriptor{
      .finals = {},
      .short_rows_final = field((schedule.pixels - 1) % schedule.trips[kRows]),
      .short_n_inner_final = field((schedule.n_blocks - 1) % schedule.trips[kNInner]),
      .order = order_of(schedule),
      .flags = flags_of(workload, layout, schedule),
      .block_final = field((workload.k - 1) / machine.side),
      .short_k_final = field((workload.k - 1) % machine.side),
      .short_n_final = field((workload.n - 1) % machine.side),
      .a = a_fields(machine, workload, layout),
      .b = b_fields(workload, layout),
      .c = c_fields(workload, layout)};
  for (int loop = 0; loop < kLoopCount; ++loop) {
    descriptor.finals[loop] = field(schedule.trips[loop] - 1);
  }
  return descriptor;
}

std::string describe(const Descriptor& descriptor) {
  std::string text;
  const auto line = [&text](const char* name, const auto& part) {
    text += name;
    for (const int32_t value : std::bit_cast<std::array<int32_t, sizeof part / 4>>(part)) {
      text += ' ' + std::to_string(value);
    }
    text += '\n';
  };
  const Descriptor& d = descriptor;
  line("finals", d.finals);
  line("short tiles", std::array{d.short_rows_final, d.short_n_inner_final});
  line("order", d.order);
  line("flags", d.flags);
  line("blocks", std::array{d.block_final, d.short_k_final, d.short_n_final});
  line("a", d.a);
  line("b", d.b);
  line("c", d.c);
  return text;
}

}  // namespace stream

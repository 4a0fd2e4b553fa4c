// The program: one descriptor of 32-bit fields, in the order in which rtl/stream_fetch.sv reads
// them. Addresses and steps count port words and wrap, and a "final" is the index of a last trip or
// lane.
#pragma once

#include <string>

#include "schedule.h"

namespace stream {

struct AxisFields {
  uint32_t stride;
  uint32_t turn;  ///< the position of the last output but one
  uint32_t dilation;
  uint32_t first_tap;
  uint32_t tap_final;
  uint32_t size;
};

/// A step named after a rank is taken from the end of the ranks inside it.
struct AFields {
  uint32_t origin;
  uint32_t group_step;
  uint32_t image_step;
  uint32_t pixel_x_step;
  uint32_t pixel_y_step;
  uint32_t pixel_image_step;
  uint32_t tap_x_step;
  uint32_t tap_y_step;
  AxisFields x;
  AxisFields y;
};

struct BFields {
  uint32_t pitch;
  uint32_t group_step;
  uint32_t zero_points;
  uint32_t b_zeros;
  uint32_t biases;
  uint32_t scales;
};

struct CFields {
  uint32_t group_step;
  uint32_t image_step;
  uint32_t pixel_step;
};

struct Descriptor {
  std::array<uint32_t, kLoopCount> finals;
  uint32_t short_rows_final;
  uint32_t short_n_inner_final;
  uint32_t order;  ///< for each loop from K to M, four bits: which of those loops are inside it
  uint32_t flags;
  uint32_t block_final;  ///< of a tap
  uint32_t short_k_final;
  uint32_t short_n_final;
  AFields a;
  BFields b;
  CFields c;
};

Descriptor make_descriptor(const Machine& machine, const tandem::Workload& workload,
                           const tandem::Layout& layout, const Schedule& schedule);

std::string describe(const Descriptor& descriptor);

}  // namespace stream

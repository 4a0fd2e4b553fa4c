#pragma once

#include "model/graph.h"
#include "tandem/workload.h"

namespace tandem::model {

/// A size as a Workload holds it. Throws InputError unless it is from `least` to 2^30.
[[nodiscard]] int32_t extent(int64_t size, std::string_view what, int64_t least = 1);

/// The rows and columns over which a convolution or a pool slides `kernel`, from the node's
/// strides, dilations and padding. `input` is NCHW, or NCW, which is one row.
[[nodiscard]] std::pair<Axis, Axis> window_of(const Node& node, const Sizes& input,
                                              const Sizes& kernel);

}  // namespace tandem::model

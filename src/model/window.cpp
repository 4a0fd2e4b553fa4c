#include "model/window.h"

#include <fmt/ranges.h>

namespace tandem::model {

int32_t extent(int64_t size, std::string_view what, int64_t least) {
  if (size < least || size > 1 << 30) bad_input("{} is {}, outside {} to 2^30", what, size, least);
  return static_cast<int32_t>(size);
}

std::pair<Axis, Axis> window_of(const Node& node, const Sizes& input, const Sizes& kernel) {
  const size_t rank = kernel.size();
  if (rank < 1 || rank > 2 || input.size() != rank + 2) {
    bad_input("only 1-D and 2-D windows are supported, not a kernel of {} over {}", kernel, input);
  }
  const Sizes strides = node.get("strides", Sizes(rank, 1));
  const Sizes dilations = node.get("dilations", Sizes(rank, 1));
  const Sizes pads = node.get("pads", Sizes(2 * rank, 0));
  if (strides.size() != rank || dilations.size() != rank || pads.size() != 2 * rank) {
    bad_input("its strides, dilations or pads do not match its kernel of {}", kernel);
  }
  const auto padding = node.get<std::string>("auto_pad", "NOTSET");
  const auto axis_of = [&](size_t i) {
    Axis axis{.input = extent(input[2 + i], "the image's size"),
              .taps = extent(kernel[i], "the kernel's size"),
              .stride = extent(strides[i], "the stride"),
              .dilation = extent(dilations[i], "the dilation")};
    if (padding.starts_with("SAME")) {
      const int64_t last = int64_t{axis.input - 1} / axis.stride * axis.stride;
      const int32_t total =
          extent(std::max<int64_t>(last + axis.reach() - axis.input, 0), "a pad", 0);
      axis.pad_before = (padding == "SAME_LOWER" ? total + 1 : total) / 2;
      axis.pad_after = total - axis.pad_before;
    } else if (padding != "VALID") {
      axis.pad_before = extent(pads[i], "a pad", 0);
      axis.pad_after = extent(pads[rank + i], "a pad", 0);
    }
    return axis;
  };
  return {rank == 2 ? axis_of(0) : Axis{}, axis_of(rank - 1)};
}

}  // namespace tandem::model

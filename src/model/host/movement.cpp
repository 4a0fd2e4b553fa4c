// Operators that rearrange elements, or make them from shapes.
#include "model/host/host.h"

namespace tandem::model {
namespace {

void copy(const Tensor& from, int64_t first, const Tensor& to, int64_t place, int64_t count) {
  if (count == 0) return;
  const int64_t width = size_of(to.type);
  std::copy(from.element(first), from.element(first + count - 1) + width,
            to.element(place + count - 1) - (count - 1) * width);
}

/// The elements before an axis and after it.
std::pair<int64_t, int64_t> around(const Sizes& shape, int64_t axis) {
  return {count_of({shape.begin(), shape.begin() + axis}), strides_of(shape)[axis]};
}

void transpose(const Call& call) {
  Sizes reversed = first_axes(call.input().rank());
  std::ranges::reverse(reversed);
  call.give(transposed(call.input(), call.node.get("perm", reversed)));
}

void concat(const Call& call) {
  const Tensor& out = call.allocate();
  const int64_t axis = out.axis(call.node.integer("axis"));
  const auto [outer, inner] = around(out.shape, axis);
  int64_t place = 0;
  for (int64_t row = 0; row < outer; ++row) {
    for (size_t i = 0; i < call.inputs.size(); ++i) {
      const int64_t length = call.input(i).shape.at(axis) * inner;
      copy(call.input(i), row * length, out, place, length);
      place += length;
    }
  }
}

void split(const Call& call) {
  const Tensor& x = call.input();
  const int64_t axis = x.axis(call.node.integer("axis"));
  const Sizes strides = strides_of(x.shape);
  int64_t offset = 0;
  for (Tensor& part : call.outputs) {
    part = strided(x, part.shape, strides, offset);
    offset += part.shape[axis] * strides[axis];
  }
}

void slice(const Call& call) {
  const Tensor& x = call.input();
  const Sizes starts = call.list("starts", 1);
  const Sizes axes = call.list("axes", 3, first_axes(std::ssize(starts)));
  const Sizes steps = call.list("steps", 4, Sizes(starts.size(), 1));
  Sizes strides = strides_of(x.shape);
  int64_t offset = 0;
  for (size_t i = 0; i < starts.size(); ++i) {
    const int64_t axis = x.axis(axes.at(i));
    const int64_t size = std::max<int64_t>(x.shape[axis], 1);
    const int64_t start = starts[i] < 0 ? starts[i] + size : starts[i];
    offset += std::clamp<int64_t>(start, 0, size - 1) * strides[axis];
    strides[axis] *= std::clamp(steps.at(i), -size, size);
  }
  call.give(strided(x, call.outputs[0].shape, strides, offset));
}

void gather(const Call& call) {
  const Tensor& x = call.input();
  const int64_t axis = x.axis(call.node.integer("axis"));
  const int64_t size = x.shape[axis];
  const auto [outer, inner] = around(x.shape, axis);
  const Sizes indices = call.input(1).integers();
  const Tensor& out = call.allocate();
  int64_t place = 0;
  for (int64_t row = 0; row < outer; ++row) {
    for (const int64_t index : indices) {
      if (index < -size || index >= size) bad_input("index {} is outside 0..{}", index, size - 1);
      copy(x, (row * size + (index + size) % size) * inner, out, place, inner);
      place += inner;
    }
  }
}

/// Fills the output from the element of input 0 that `source` names on each axis, or from `fill`
/// where it names one outside.
void resample(const Call& call, const std::function<int64_t(int64_t axis, int64_t at)>& source,
              const Tensor& fill) {
  const Tensor& x = call.input();
  const Tensor& out = call.allocate();
  Sizes index(out.rank());
  for (int64_t i = 0, count = out.count(); i < count; ++i, advance(index, out.shape)) {
    int64_t offset = 0;
    bool inside = true;
    for (int64_t axis = 0; axis < x.rank() && inside; ++axis) {
      const int64_t at = source(axis, index[axis]);
      inside = at >= 0 && at < x.shape[axis];
      offset = offset * x.shape[axis] + at;
    }
    copy(inside ? x : fill, inside ? offset : 0, out, i, 1);
  }
}

void pad(const Call& call) {
  const Tensor& x = call.input();
  const Sizes pads = call.list("pads", 1);
  const Sizes axes = call.list("axes", 3, first_axes(x.rank()));
  Sizes before(x.rank());
  for (size_t i = 0; i < axes.size(); ++i) before[x.axis(axes[i])] = pads.at(i);
  const Tensor fill = Tensor::zeros(x.type, {});
  fill.set_real(0, call.has(2) ? call.input(2).real(0) : call.node.get("value", 0.0F));
  const auto mode = call.node.get<std::string>("mode", "constant");
  const auto source = [&](int64_t axis, int64_t at) {
    const int64_t size = std::max<int64_t>(x.shape[axis], 1);
    at -= before[axis];
    if (mode == "edge") return std::clamp<int64_t>(at, 0, size - 1);
    if (mode == "wrap") return (at % size + size) % size;
    if (mode != "reflect") return at;
    const int64_t phase = std::abs(at) % std::max<int64_t>(2 * size - 2, 1);
    return phase < size ? phase : 2 * size - 2 - phase;
  };
  resample(call, source, fill);
}

void tile(const Call& call) {
  resample(call, [&](int64_t axis, int64_t at) { return at % call.input().shape[axis]; }, {});
}

void depth_to_space(const Call& call) {
  const Sizes& x = call.input().shape;
  const int64_t block = call.node.integer("blocksize"), depth = call.outputs[0].shape.at(1);
  if (call.node.get<std::string>("mode", "DCR") == "DCR") {
    const Tensor blocks = reshaped(call.input(), {x[0], block, block, depth, x[2], x[3]});
    call.give(transposed(blocks, {0, 3, 4, 1, 5, 2}));
  } else {
    const Tensor blocks = reshaped(call.input(), {x[0], depth, block, block, x[2], x[3]});
    call.give(transposed(blocks, {0, 1, 4, 2, 5, 3}));
  }
}

void space_to_depth(const Call& call) {
  const Sizes& y = call.outputs[0].shape;
  const int64_t block = call.node.integer("blocksize"), depth = call.input().shape.at(1);
  const Tensor blocks = reshaped(call.input(), {y[0], depth, y[2], block, y[3], block});
  call.give(transposed(blocks, {0, 3, 5, 1, 2, 4}));
}

void triangle(const Call& call) {
  const Tensor& out = call.allocate();
  const int64_t rows = out.shape[out.axis(-2)], columns = out.shape.back();
  const int64_t diagonal = call.has(1) ? call.input(1).integer(0) : 0;
  const bool upper = call.node.integer("upper", 1) != 0;
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    const int64_t above = i % columns - i / columns % rows;
    if (upper ? above >= diagonal : above <= diagonal) copy(call.input(), i, out, i, 1);
  }
}

void dropout(const Call& call) {
  if (call.has(2) && call.input(2).integer(0) != 0) bad_input("export the model for inference");
  call.give(call.input());
}

void shape(const Call& call) {
  const int64_t start = call.node.integer("start");
  const int64_t first = start < 0 ? std::max<int64_t>(start + call.input().rank(), 0) : start;
  const Tensor& out = call.allocate();
  for (int64_t i = 0; i < out.count(); ++i) out.set_integer(i, call.input().shape.at(first + i));
}

void range(const Call& call) {
  const Tensor& out = call.allocate();
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    out.set_real(i, call.input(0).real(0) + static_cast<double>(i) * call.input(2).real(0));
  }
}

void constant_of_shape(const Call& call) {
  const Tensor value = call.node.get("value", Tensor::zeros(Type::float32, {}));
  call.give(expanded(value, call.outputs[0].shape));
}

}  // namespace

Kernels movement_kernels() {
  Kernels all;
  for (const char* op : {"Flatten", "Identity", "Reshape", "Squeeze", "Unsqueeze"}) {
    all[op] = [](const Call& call) { call.give(call.input()); };
  }
  all["Expand"] = [](const Call& call) {
    call.give(expanded(call.input(), call.outputs[0].shape));
  };
  all["Size"] = [](const Call& call) { call.allocate().set_integer(0, call.input().count()); };
  all["Concat"] = concat;
  all["ConstantOfShape"] = constant_of_shape;
  all["DepthToSpace"] = depth_to_space;
  all["Dropout"] = dropout;
  all["Gather"] = gather;
  all["Pad"] = pad;
  all["Range"] = range;
  all["Shape"] = shape;
  all["Slice"] = slice;
  all["SpaceToDepth"] = space_to_depth;
  all["Split"] = split;
  all["Tile"] = tile;
  all["Transpose"] = transpose;
  all["Trilu"] = triangle;
  return all;
}

}  // namespace tandem::model

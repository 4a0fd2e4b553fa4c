#include "model/tensor.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "core/error.h"

namespace tandem::model {
namespace {

/// Calls `visit` with a zero of the C++ type that stores `type`.
template <typename Visit>
auto with_storage(Type type, Visit visit) {
  switch (type) {
    case Type::float32:
      return visit(float{});
    case Type::float64:
      return visit(double{});
    case Type::boolean:
    case Type::uint8:
      return visit(uint8_t{});
    case Type::int8:
      return visit(int8_t{});
    case Type::uint16:
      return visit(uint16_t{});
    case Type::int16:
      return visit(int16_t{});
    case Type::int32:
      return visit(int32_t{});
    case Type::int64:
      return visit(int64_t{});
  }
  return decltype(visit(float{}))();
}

template <typename Number>
Number load(const Tensor& tensor, int64_t index) {
  return with_storage(tensor.type, [place = tensor.element(index)](auto stored) {
    std::memcpy(&stored, place, sizeof stored);
    return static_cast<Number>(stored);
  });
}

template <typename Number>
void store(const Tensor& tensor, int64_t index, Number value) {
  with_storage(tensor.type, [&](auto stored) {
    stored = static_cast<decltype(stored)>(value);
    std::memcpy(tensor.element(index), &stored, sizeof stored);
  });
}

int64_t truncated(double value) {
  if (std::isnan(value)) return 0;
  return value >= 0x1p63 ? INT64_MAX : static_cast<int64_t>(std::max(value, -0x1p63));
}

int64_t bytes_for(Type type, const Sizes& shape) {
  if (size_of(type) == 0) bad_input("Tandem cannot compute with values of {}", name_of(type));
  const int64_t bytes = count_of(shape) * size_of(type);
  if (bytes > kMaxTensorBytes) bad_input("a tensor of shape {} is over the limit of 1 GiB", shape);
  return bytes;
}

}  // namespace

std::string name_of(Type type) {
  static constexpr std::array kNames{"undefined",  "float32", "uint8",  "int8",   "uint16",
                                     "int16",      "int32",   "int64",  "string", "bool",
                                     "float16",    "float64", "uint32", "uint64", "complex64",
                                     "complex128", "bfloat16"};
  const auto number = static_cast<size_t>(type);
  return number < kNames.size() ? kNames[number] : fmt::format("ONNX type {}", number);
}

int64_t size_of(Type type) {
  return with_storage(type, [](auto stored) { return int64_t{sizeof stored}; });
}

int64_t count_of(const Sizes& shape) {
  int64_t count = 1;
  int64_t span = 1;  // as if no axis were empty, which keeps strides in range too
  for (const int64_t size : shape) {
    if (size < 0 || size > (int64_t{1} << 48) / span)
      bad_input("the shape {} is impossible", shape);
    count *= size;
    span *= std::max<int64_t>(size, 1);
  }
  return count;
}

Sizes first_axes(int64_t count) {
  Sizes axes(count);
  std::ranges::iota(axes, 0);
  return axes;
}

Sizes strides_of(const Sizes& shape) {
  Sizes strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

Tensor Tensor::zeros(Type type, Sizes shape) {
  auto bytes = std::make_shared<std::string>(bytes_for(type, shape), '\0');
  return {type, std::move(shape), std::move(bytes)};
}

Tensor Tensor::from_bytes(Type type, Sizes shape, std::string bytes) {
  if (const int64_t needed = bytes_for(type, shape); needed != std::ssize(bytes)) {
    bad_input("{} {} needs {} bytes, but there are {}", name_of(type), shape, needed, bytes.size());
  }
  return {type, std::move(shape), std::make_shared<std::string>(std::move(bytes))};
}

int64_t Tensor::axis(int64_t number) const {
  if (number < -rank() || number >= rank()) bad_input("shape {} has no axis {}", shape, number);
  return number < 0 ? number + rank() : number;
}

char* Tensor::element(int64_t index) const {
  if (!bytes) bad_input("Tandem cannot compute its input of {} {}", name_of(type), shape);
  const int64_t offset = index * size_of(type);
  if (index < 0 || offset >= std::ssize(*bytes)) {
    bad_input("a tensor of shape {} has no element {}", shape, index);
  }
  return bytes->data() + offset;
}

double Tensor::real(int64_t index) const { return load<double>(*this, index); }

int64_t Tensor::integer(int64_t index) const {
  return is_float(type) ? truncated(real(index)) : load<int64_t>(*this, index);
}

std::vector<double> Tensor::reals() const {
  std::vector<double> values(count());
  for (int64_t i = 0; i < std::ssize(values); ++i) values[i] = real(i);
  return values;
}

Sizes Tensor::integers() const {
  Sizes values(count());
  for (int64_t i = 0; i < std::ssize(values); ++i) values[i] = integer(i);
  return values;
}

void Tensor::set_real(int64_t index, double value) const {
  if (is_float(type)) return store(*this, index, value);
  set_integer(index, type == Type::boolean ? value != 0 : truncated(value));
}

void Tensor::set_integer(int64_t index, int64_t value) const {
  store(*this, index, type == Type::boolean ? value != 0 : value);
}

Tensor reshaped(Tensor tensor, Sizes shape) {
  if (tensor.count() != count_of(shape)) bad_input("{} cannot become {}", tensor.shape, shape);
  tensor.shape = std::move(shape);
  return tensor;
}

Tensor strided(const Tensor& source, Sizes shape, const Sizes& strides, int64_t offset) {
  Tensor result = Tensor::zeros(source.type, std::move(shape));
  const int64_t width = size_of(source.type);
  Sizes index(result.rank());
  for (int64_t at = 0; at < std::ssize(*result.bytes); at += width) {
    std::memcpy(result.bytes->data() + at, source.element(offset), width);
    for (size_t axis = index.size(); axis-- > 0;) {
      offset += strides[axis];
      if (++index[axis] < result.shape[axis]) break;
      offset -= strides[axis] * std::exchange(index[axis], 0);
    }
  }
  return result;
}

Tensor transposed(const Tensor& source, const Sizes& order) {
  const Sizes source_strides = strides_of(source.shape);
  Sizes shape, strides;
  for (const int64_t number : order) {
    shape.push_back(source.shape[source.axis(number)]);
    strides.push_back(source_strides[source.axis(number)]);
  }
  return source.bytes ? strided(source, shape, strides) : Tensor{source.type, shape};
}

Tensor expanded(const Tensor& source, const Sizes& shape) {
  if (source.shape == shape) return source;
  const Sizes source_strides = strides_of(source.shape);
  Sizes strides(shape.size());
  for (int64_t axis = 0; axis < source.rank(); ++axis) {
    if (source.shape[axis] == 1) continue;
    const int64_t target = axis + std::ssize(shape) - source.rank();
    if (target < 0 || shape[target] != source.shape[axis]) {
      bad_input("{} does not broadcast to {}", source.shape, shape);
    }
    strides[target] = source_strides[axis];
  }
  return strided(source, shape, strides);
}

Tensor along(const Tensor& vector, int64_t axis, const Tensor& like) {
  if (vector.rank() != 1 || vector.count() == 1) return vector;
  Sizes shape(like.rank(), 1);
  shape[like.axis(axis)] = vector.count();
  return reshaped(vector, shape);
}

void advance(Sizes& index, const Sizes& shape) {
  for (size_t axis = index.size(); axis-- > 0;) {
    if (++index[axis] != shape[axis]) return;
    index[axis] = 0;
  }
}

}  // namespace tandem::model

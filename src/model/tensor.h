#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace tandem::model {

/// Element types, by ONNX's numbers. A tensor of any other type has a shape but no values.
enum class Type : int32_t {
  float32 = 1,
  uint8 = 2,
  int8 = 3,
  uint16 = 4,
  int16 = 5,
  int32 = 6,
  int64 = 7,
  boolean = 9,
  float64 = 11,
};

/// NumPy's name for a type, such as "int8".
[[nodiscard]] std::string name_of(Type type);
/// Bytes in an element; 0 for a type that Tandem does not compute with.
[[nodiscard]] int64_t size_of(Type type);
[[nodiscard]] inline bool is_float(Type type) {
  return type == Type::float32 || type == Type::float64;
}
[[nodiscard]] inline bool is_byte(Type type) { return type == Type::int8 || type == Type::uint8; }

using Sizes = std::vector<int64_t>;

inline constexpr int64_t kMaxTensorBytes = int64_t{1} << 30;

/// The elements in a shape. Throws InputError for a negative size or an absurd product.
[[nodiscard]] int64_t count_of(const Sizes& shape);
/// The axes from 0 up to `count`.
[[nodiscard]] Sizes first_axes(int64_t count);
/// The distance in elements along each axis of a row-major array.
[[nodiscard]] Sizes strides_of(const Sizes& shape);

/// A row-major array. Copies share their bytes, which are written only by the code that allocates
/// them. Every access is checked, and throws InputError.
struct Tensor {
  Type type = Type::float32;
  Sizes shape;
  std::shared_ptr<std::string> bytes;  ///< null where only the type and shape are known

  [[nodiscard]] static Tensor zeros(Type type, Sizes shape);
  [[nodiscard]] static Tensor from_bytes(Type type, Sizes shape, std::string bytes);

  [[nodiscard]] int64_t count() const { return count_of(shape); }
  [[nodiscard]] int64_t rank() const { return std::ssize(shape); }
  /// The axis that ONNX means by `number`, which counts from the end if negative.
  [[nodiscard]] int64_t axis(int64_t number) const;
  [[nodiscard]] char* element(int64_t index) const;

  [[nodiscard]] double real(int64_t index) const;
  [[nodiscard]] int64_t integer(int64_t index) const;
  [[nodiscard]] std::vector<double> reals() const;
  [[nodiscard]] Sizes integers() const;
  /// Rounds to a float type, and truncates to an integer one.
  void set_real(int64_t index, double value) const;
  /// Wraps around in a narrow type.
  void set_integer(int64_t index, int64_t value) const;
};

[[nodiscard]] Tensor reshaped(Tensor tensor, Sizes shape);
/// The elements of `source` at `offset` plus each index times its stride.
[[nodiscard]] Tensor strided(const Tensor& source, Sizes shape, const Sizes& strides,
                             int64_t offset = 0);
[[nodiscard]] Tensor transposed(const Tensor& source, const Sizes& order);
/// `source` broadcast to `shape`, as NumPy does it.
[[nodiscard]] Tensor expanded(const Tensor& source, const Sizes& shape);
/// A vector as a tensor of `like`'s rank that varies along one axis. Other ranks are unchanged.
[[nodiscard]] Tensor along(const Tensor& vector, int64_t axis, const Tensor& like);

/// Steps a row-major index to the next element of `shape`.
void advance(Sizes& index, const Sizes& shape);

}  // namespace tandem::model

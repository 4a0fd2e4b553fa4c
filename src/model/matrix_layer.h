#pragma once

#include "model/values.h"

namespace tandem::model {

/// An operand as a layer receives it. One that is not quantised has only `codes`, of another type.
struct Operand {
  Tensor codes;
  std::optional<Tensor> scale;
  std::optional<Tensor> zero;
  std::optional<int64_t> axis;  ///< along which a vector of scales runs, if the model says
};

/// A convolution or matrix product, in whichever of ONNX's forms the model wrote it. Its output is
/// the int32 sum if it has no scales, bytes if it has `y_scale`, and float otherwise.
struct MatrixLayer {
  const Node* node = nullptr;
  Operand a;
  Operand b;
  std::optional<Tensor> bias;    ///< int32, in units of the sum
  std::optional<Tensor> addend;  ///< float, added to a float output
  bool relu = false;
  std::optional<float> y_scale;
  int64_t y_zero = 0;
  Type y_type = Type::float32;
  /// The Relu and QuantizeLinear after it whose work it does, in order.
  std::vector<const Node*> absorbed;

  [[nodiscard]] bool quantised() const { return is_byte(a.codes.type) && is_byte(b.codes.type); }
};

[[nodiscard]] bool is_matrix_layer(const Node& node);

/// The name of the value that holds a layer's weights, before any DequantizeLinear.
[[nodiscard]] std::string weights_of(const Node& node, const Values& values);

/// Gathers a layer's operands. In the QDQ form it looks through the nodes around it:
///
///   Quantize(Relu(Conv(Dequantize(x), Dequantize(w), Dequantize(bias))))   is one layer
[[nodiscard]] MatrixLayer read_layer(const Node& node, Values& values);

}  // namespace tandem::model

#pragma once

#include <functional>

#include "model/graph.h"

namespace tandem::model {

/// A node to compute on the host. Its outputs arrive with the types and shapes that ONNX infers.
struct Call {
  const Node& node;
  std::vector<const Tensor*> inputs;
  std::vector<Tensor>& outputs;

  [[nodiscard]] bool has(size_t index) const {
    return index < inputs.size() && inputs[index] != nullptr;
  }
  [[nodiscard]] const Tensor& input(size_t index = 0) const {
    if (!has(index)) bad_input("it lacks input {}", index);
    return *inputs[index];
  }
  /// Whole numbers that were an attribute in early opsets and are an input in later ones.
  [[nodiscard]] Sizes list(const std::string& attribute, size_t index, Sizes absent = {}) const {
    return has(index) ? input(index).integers() : node.get(attribute, std::move(absent));
  }
  /// Gives an output its bytes, all zero.
  [[nodiscard]] const Tensor& allocate(size_t index = 0) const {
    Tensor& output = outputs.at(index);
    return output = Tensor::zeros(output.type, output.shape);
  }
  /// Sets the first output to the elements of `result`, in their order.
  void give(Tensor result) const { outputs[0] = reshaped(std::move(result), outputs[0].shape); }
};

using Kernel = std::function<void(const Call&)>;
using Kernels = std::map<std::string, Kernel>;

/// By operator. Each family has a file in this folder.
[[nodiscard]] Kernels elementwise_kernels();
[[nodiscard]] Kernels movement_kernels();
[[nodiscard]] Kernels reduction_kernels();
[[nodiscard]] Kernels resize_kernels();

/// `scaled` rounded half to even, plus the zero point, and clamped to the range of `type`.
[[nodiscard]] int64_t quantise(float scaled, int64_t zero, Type type);

}  // namespace tandem::model

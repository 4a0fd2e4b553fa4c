#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <variant>

#include "core/error.h"
#include "model/tensor.h"

namespace tandem::model {

using Attribute = std::variant<int64_t, float, std::string, Sizes, std::vector<float>, Tensor>;

/// One operator of a model. An absent optional input or output has an empty name.
struct Node {
  std::string name;
  std::string op;  ///< "Conv"; outside ONNX's own domain, "com.microsoft.QGemm"
  int opset = 0;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;  ///< at least one
  std::map<std::string, Attribute> attributes;

  [[nodiscard]] std::string input(size_t index) const {
    return index < inputs.size() ? inputs[index] : "";
  }

  template <typename Value>
  [[nodiscard]] Value get(const std::string& key, Value absent) const {
    const auto found = attributes.find(key);
    if (found == attributes.end()) return absent;
    if (const auto* value = std::get_if<Value>(&found->second)) return *value;
    bad_input("its attribute '{}' has the wrong type", key);
  }
  [[nodiscard]] int64_t integer(const std::string& key, int64_t absent = 0) const {
    return get(key, absent);
  }

  /// For messages: node 'fc1' (Gemm).
  [[nodiscard]] std::string label() const { return fmt::format("node '{}' ({})", name, op); }
};

/// A size of a graph's input: a number, or a symbol that the user gives a value.
using Dimension = std::variant<int64_t, std::string>;

struct GraphInput {
  std::string name;
  Type type = Type::float32;
  std::optional<std::vector<Dimension>> shape;  ///< absent if the model states none
};

using Tensors = std::map<std::string, Tensor>;

/// A model, free of the ONNX library's types. Every node comes after those that it reads.
struct Graph {
  std::vector<GraphInput> inputs;
  std::vector<std::string> outputs;
  Tensors constants;
  std::vector<Node> nodes;

  /// For messages about an input: ", read by node 'fc1' (Gemm)".
  [[nodiscard]] std::string read_by(const std::string& value) const {
    for (const Node& node : nodes) {
      if (std::ranges::contains(node.inputs, value)) return ", read by " + node.label();
    }
    return "";
  }
};

}  // namespace tandem::model

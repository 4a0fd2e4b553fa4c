#pragma once

#include <unordered_map>

#include "model/graph.h"
#include "model/onnx_library.h"

namespace tandem::model {

/// The values of a graph, as a walk through its nodes finds them. Where only shapes are wanted,
/// small tensors are still computed, because a Reshape may depend on them. Methods throw
/// InputError.
class Values {
 public:
  /// `graph` must outlive this object.
  Values(const Graph& graph, const Tensors& inputs, Wanted wanted);

  /// Whether the host can compute an operator, as opposed to only knowing its shapes.
  [[nodiscard]] static bool can_compute(const std::string& op);

  /// Finds the outputs of a node that is not a layer. A DequantizeLinear is put off until `get`
  /// asks for its output, which a layer does not.
  void step(const Node& node);
  void set(const Node& producer, Tensor tensor);

  [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }
  [[nodiscard]] const Tensor& get(const std::string& name);
  /// Whether no input of the graph bears on a value.
  [[nodiscard]] bool is_constant(const std::string& name) const { return at(name).constant; }

  /// The node that made a value, or null for an input or a constant.
  [[nodiscard]] const Node* producer(const std::string& name) const { return at(name).producer; }
  /// The one node that reads a value, or null if others do too or it is an output of the graph.
  [[nodiscard]] const Node* only_reader(const std::string& name) const;

  /// The nodes computed so far.
  [[nodiscard]] const std::vector<const Node*>& computed() const { return computed_; }

 private:
  struct Value {
    Tensor tensor;
    const Node* producer = nullptr;
    bool constant = false;
    bool put_off = false;
    const Node* unknown_since = nullptr;  ///< the node at which the shape was lost, if it was
  };

  [[nodiscard]] const Value& at(const std::string& name) const;
  void evaluate(const Node& node, bool put_off);
  [[nodiscard]] bool worth_computing(const Node& node, const std::vector<const Tensor*>& inputs,
                                     const std::vector<Tensor>& outputs) const;

  Wanted wanted_;
  std::unordered_map<std::string, Value> values_;
  std::unordered_map<std::string, const Node*> only_readers_;
  std::vector<const Node*> computed_;
};

}  // namespace tandem::model

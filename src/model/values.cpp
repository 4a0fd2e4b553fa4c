#include "model/values.h"

#include "model/host/host.h"
#include "model/window.h"

namespace tandem::model {
namespace {

const Kernels& kernels() {
  static const Kernels all = [] {
    Kernels merged = elementwise_kernels();
    merged.merge(movement_kernels());
    merged.merge(reduction_kernels());
    merged.merge(resize_kernels());
    return merged;
  }();
  return all;
}

bool reads_only_shape(const Node& node) { return node.op == "Shape" || node.op == "Size"; }

/// ONNX's shape inference divides by these without checking them.
void check_divisors(const Node& node) {
  (void)extent(node.integer("blocksize", 1), "its blocksize");
  for (const int64_t stride : node.get("strides", Sizes{})) (void)extent(stride, "the stride");
}

}  // namespace

Values::Values(const Graph& graph, const Tensors& inputs, Wanted wanted) : wanted_(wanted) {
  for (const auto& [name, tensor] : graph.constants) values_[name] = {tensor, nullptr, true};
  for (const auto& [name, tensor] : inputs) values_[name] = {tensor};
  for (const Node& node : graph.nodes) {
    for (const std::string& name : node.inputs) {
      const auto [reader, first] = only_readers_.emplace(name, &node);
      if (!first) reader->second = nullptr;
    }
  }
  for (const std::string& name : graph.outputs) only_readers_[name] = nullptr;
}

bool Values::can_compute(const std::string& op) { return kernels().contains(op); }

const Values::Value& Values::at(const std::string& name) const {
  const auto found = values_.find(name);
  if (name.empty()) bad_input("it lacks a required input");
  if (found == values_.end()) bad_input("no input, constant or earlier node gives '{}'", name);
  return found->second;
}

const Node* Values::only_reader(const std::string& name) const {
  const auto found = only_readers_.find(name);
  return found == only_readers_.end() ? nullptr : found->second;
}

const Tensor& Values::get(const std::string& name) {
  const Value& value = at(name);
  if (value.unknown_since != nullptr) {
    bad_input("the shape of '{}' cannot be inferred past {}; export the model with fixed shapes",
              name, value.unknown_since->label());
  }
  if (value.put_off) evaluate(*value.producer, false);
  return value.tensor;
}

void Values::set(const Node& producer, Tensor tensor) {
  values_[producer.outputs[0]] = {std::move(tensor), &producer};
}

void Values::step(const Node& node) {
  for (const std::string& name : node.outputs) {
    if (!name.empty() && has(name)) bad_input("its output '{}' already has a value", name);
  }
  for (const std::string& name : node.inputs) {
    if (name.empty() || at(name).unknown_since == nullptr) continue;
    const Value unknown{.producer = &node, .unknown_since = at(name).unknown_since};
    for (const std::string& output : node.outputs) values_[output] = unknown;
    return;
  }
  evaluate(node, node.op == "DequantizeLinear");
}

bool Values::worth_computing(const Node& node, const std::vector<const Tensor*>& inputs,
                             const std::vector<Tensor>& outputs) const {
  if (wanted_ == Wanted::values || reads_only_shape(node)) return true;
  const auto known = [](const Tensor* input) { return input == nullptr || input->bytes; };
  // No shape or quantisation table comes from an image.
  const auto small = [](const Tensor& output) {
    const bool image = is_float(output.type) && output.rank() > 3;
    return output.count() <= kSmallTensor && size_of(output.type) != 0 && !image;
  };
  return can_compute(node.op) && std::ranges::all_of(inputs, known) &&
         std::ranges::all_of(outputs, small);
}

void Values::evaluate(const Node& node, bool put_off) {
  std::vector<const Tensor*> inputs;
  bool constant = true;
  for (const std::string& name : node.inputs) {
    inputs.push_back(name.empty() ? nullptr : &get(name));
    constant = constant && (name.empty() || is_constant(name) || reads_only_shape(node));
  }
  check_divisors(node);
  const auto inferred = onnx_library().infer_outputs(node, inputs);
  std::vector<Tensor> outputs;
  outputs.reserve(inferred.size());
  for (const auto& output : inferred) outputs.push_back(output.value_or(Tensor{}));
  if (!put_off && inferred[0] && worth_computing(node, inputs, outputs)) {
    kernels().at(node.op)({node, inputs, outputs});
    computed_.push_back(&node);
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (node.outputs[i].empty()) continue;
    values_[node.outputs[i]] = {outputs[i], &node, constant, put_off,
                                inferred[i] ? nullptr : &node};
  }
}

}  // namespace tandem::model

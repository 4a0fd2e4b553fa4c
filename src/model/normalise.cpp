#include "model/normalise.h"

#include <set>

namespace tandem::model {
namespace {

constexpr std::string_view kRuntimeDomain = "com.microsoft.";
constexpr int kRewrittenOpset = 21;

/// Appends the standard nodes that stand for one of ONNX Runtime's QLinear operators. Those take
/// (values, scale, zero point) for each input, and the output's scale and zero point last or first.
void expand_qlinear(const Node& node, std::string op, std::vector<Node>& nodes) {
  const bool concat = op == "Concat";
  const size_t operands = concat ? node.inputs.size() / 3 : op == "Add" || op == "Mul" ? 2 : 1;
  const size_t result = concat ? 0 : 3 * operands;
  Node middle{.name = node.name,
              .op = std::move(op),
              .opset = static_cast<int>(node.integer("opset", kRewrittenOpset)),
              .outputs = {node.outputs[0] + " (real)"},
              .attributes = node.attributes};
  middle.attributes.erase("opset");
  middle.attributes.erase("channels_last");
  for (size_t i = 0; i < operands; ++i) {
    const size_t first = 3 * i + (concat ? 2 : 0);
    middle.inputs.push_back(fmt::format("{} (real input {})", node.outputs[0], i));
    nodes.push_back({node.name,
                     "DequantizeLinear",
                     kRewrittenOpset,
                     {node.input(first), node.input(first + 1), node.input(first + 2)},
                     {middle.inputs.back()}});
  }
  nodes.push_back(middle);
  nodes.push_back({node.name,
                   "QuantizeLinear",
                   kRewrittenOpset,
                   {middle.outputs[0], node.input(result), node.input(result + 1)},
                   node.outputs});
}

std::vector<Node> with_standard_operators(std::vector<Node> original) {
  static const std::set<std::string> expandable{
      "QLinearAdd",       "QLinearAveragePool", "QLinearConcat",  "QLinearGlobalAveragePool",
      "QLinearLeakyRelu", "QLinearMul",         "QLinearSigmoid", "QLinearSoftmax"};
  std::vector<Node> nodes;
  for (Node& node : original) {
    const std::string op =
        node.op.starts_with(kRuntimeDomain) ? node.op.substr(kRuntimeDomain.size()) : "";
    if (expandable.contains(op) && node.integer("channels_last") == 0) {
      expand_qlinear(node, op.substr(std::string_view("QLinear").size()), nodes);
      continue;
    }
    if (op == "QuantizeLinear" || op == "DequantizeLinear" || op == "Gelu") {
      node.op = op;
      node.opset = kRewrittenOpset;
    }
    nodes.push_back(std::move(node));
  }
  // Runtimes have always dropped a window that starts in the padding; ONNX's shapes do from 22.
  for (Node& node : nodes) {
    if (node.op == "MaxPool" || node.op == "AveragePool") node.opset = std::max(node.opset, 22);
  }
  return nodes;
}

/// `dequantise` as it would be after `move`, if the two commute.
std::optional<Node> moved_past(Node dequantise, const Node& move, const Tensors& constants) {
  static const std::set<std::string> moves{"Flatten", "Identity",  "Reshape",
                                           "Squeeze", "Transpose", "Unsqueeze"};
  const auto scale = constants.find(dequantise.input(1));
  if (!moves.contains(move.op) || scale == constants.end()) return std::nullopt;
  if (scale->second.count() > 1) {
    const Sizes order = move.get("perm", Sizes{});
    const int64_t axis = dequantise.integer("axis", 1);
    const auto place = std::ranges::find(order, axis < 0 ? axis + std::ssize(order) : axis);
    if (place == order.end() || dequantise.integer("block_size") != 0) return std::nullopt;
    dequantise.attributes["axis"] = place - order.begin();
  }
  dequantise.inputs[0] = move.outputs[0] + " (quantised)";
  dequantise.outputs = move.outputs;
  return dequantise;
}

}  // namespace

Graph normalised(Graph graph) {
  std::map<std::string, Node> dequantisers;  // by output
  for (Node& node : with_standard_operators(std::exchange(graph.nodes, {}))) {
    if (const auto source = dequantisers.find(node.input(0)); source != dequantisers.end()) {
      if (auto moved = moved_past(source->second, node, graph.constants)) {
        node.inputs[0] = source->second.inputs[0];
        node.outputs = {moved->inputs[0]};
        graph.nodes.push_back(std::exchange(node, std::move(*moved)));
      }
    }
    if (node.op == "DequantizeLinear") dequantisers[node.outputs[0]] = node;
    graph.nodes.push_back(std::move(node));
  }
  return graph;
}

}  // namespace tandem::model

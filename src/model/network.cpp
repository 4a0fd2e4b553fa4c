#include "model/network.h"

#include <set>

#include "core/interrupt.h"
#include "core/text.h"
#include "model/host/float_layer.h"
#include "model/lowering.h"
#include "model/network_inputs.h"
#include "model/normalise.h"
#include "nest/shape.h"

namespace tandem::model {
namespace {

/// Leaving out an operator that may hold matrix work would understate the model's cost.
void refuse_unknown_work(const Node& node) {
  static const std::set<std::string> unmapped{
      "Attention", "ConvTranspose", "DeformConv", "Einsum", "GRU",        "If",
      "LSTM",      "Loop",          "RNN",        "Scan",   "SequenceMap"};
  if (unmapped.contains(node.op) || node.op.contains('.')) {
    bad_input(
        "this operator is not supported; export the model with standard operators, and its "
        "matrix work as Conv, Gemm or MatMul");
  }
}

/// Takes the nodes in order. `on_layer` gives a layer's output; `on_other` sees the rest first.
void walk(const Graph& graph, Values& values,
          const std::function<Tensor(const MatrixLayer&)>& on_layer,
          const std::function<void(const Node&)>& on_other) {
  std::set<const Node*> absorbed;
  for (const Node& node : graph.nodes) try {
      check_interrupt();
      if (is_matrix_layer(node)) {
        const MatrixLayer layer = read_layer(node, values);
        values.set(layer.absorbed.empty() ? node : *layer.absorbed.back(), on_layer(layer));
        absorbed.insert(layer.absorbed.begin(), layer.absorbed.end());
      } else if (!absorbed.contains(&node)) {
        refuse_unknown_work(node);
        on_other(node);
        values.step(node);
      }
    } catch (const InputError& error) {
      bad_input("{}: {}", node.label(), error.what());
    } catch (const std::out_of_range&) {
      bad_input("{}: its inputs and attributes do not fit together", node.label());
    }
}

/// A product of two activations, as in attention, is a workload like any other. Filters that vary,
/// or a weight matrix that is an input, mean that the model was exported without its weights.
void require_constant_weights(const MatrixLayer& layer, const Values& values) {
  const std::string weights = weights_of(*layer.node, values);
  const bool matrix_input = values.producer(weights) == nullptr && layer.b.codes.rank() <= 2;
  if (!values.is_constant(weights) && (matrix_input || layer.node->op.contains("Conv"))) {
    bad_input(
        "its weights '{}' are not constants; export the model with its weights as "
        "initializers, or give the layer's sizes with --shape",
        weights);
  }
}

std::string advice_to_quantise(const MatrixLayer& layer) {
  return fmt::format(
      "it multiplies {} by {}, but a machine needs int8 or uint8 on both sides; quantise the "
      "model, for example with onnxruntime.quantization.quantize_static",
      name_of(layer.a.codes.type), name_of(layer.b.codes.type));
}

void require_host_kernel(const Node& node) {
  if (Values::can_compute(node.op)) return;
  bad_input(
      "this operator is not supported on the host; replace it, or cut the model before it "
      "with onnx.utils.extract_model");
}

/// Offers the machine all of a layer, and then less of it.
Tensor run_layer(const MatrixLayer& layer, const RunWorkload& machine, NetworkRun& run) {
  std::string refusal;
  std::vector<Workload> refused;
  for (const Share share : {Share::all, Share::sums, Share::raw_sums}) {
    const Lowering lowering(layer, share);
    if (std::ranges::contains(refused, lowering.workload())) continue;
    const Operands operands = lowering.operands();
    const auto done = machine(lowering.workload(), operands);
    if (done) {
      run.layers.push_back({layer.node->name, layer.node->op, lowering.workload(), done->cycles,
                            done->utilisation, lowering.host_steps(), refusal});
      return lowering.finish(operands, done->result);
    }
    refused.push_back(lowering.workload());
    refusal += (refusal.empty() ? "" : "\n") + done.error();
  }
  bad_input("the machine cannot run it, even as int32 sums:\n{}", refusal);
}

template <typename Work>
auto naming(const fs::path& file, Work work) try {
  return work();
} catch (const InputError& error) {
  const std::string cause = printable(error.what());
  if (cause.contains(file.string() + ":")) throw;
  bad_input("{}: {}", file.string(), cause);
}

}  // namespace

Network::Network(fs::path file, Wanted wanted)
    : file_(std::move(file)),
      graph_(naming(file_, [&] { return normalised(onnx_library().read_graph(file_, wanted)); })) {}

std::vector<Layer> Network::layers(const SymbolicSizes& sizes) const {
  return naming(file_, [&] {
    Values values(graph_, describe_inputs(graph_, sizes), Wanted::shapes);
    std::vector<Layer> layers;
    const auto on_layer = [&](const MatrixLayer& layer) {
      require_constant_weights(layer, values);
      const Lowering lowering(layer, Share::all);
      layers.push_back({.workload = lowering.workload(), .name = layer.node->name});
      return lowering.output();
    };
    walk(graph_, values, on_layer, [](const Node&) {});
    return layers;
  });
}

void Network::check(const Tensors& inputs) const {
  naming(file_, [&] {
    check_inputs(graph_, inputs);
    Values values(graph_, inputs, Wanted::shapes);
    // Quantisers leave some layers in floating point, but a model of no others would use no RTL.
    bool uses_machine = false;
    std::string first_float;
    const auto on_layer = [&](const MatrixLayer& layer) {
      if (layer.quantised()) {
        uses_machine = true;
      } else if (!is_float(layer.a.codes.type) || !is_float(layer.b.codes.type)) {
        throw InputError(advice_to_quantise(layer));
      } else if (first_float.empty()) {
        first_float = layer.node->label() + ": " + advice_to_quantise(layer);
      }
      return Lowering(layer, Share::all).output();
    };
    walk(graph_, values, on_layer, require_host_kernel);
    if (!uses_machine && !first_float.empty()) throw InputError(first_float);
  });
}

NetworkRun Network::run(const Tensors& inputs, const RunWorkload& machine) const {
  check(inputs);
  return naming(file_, [&] {
    NetworkRun run;
    Values values(graph_, inputs, Wanted::values);
    const auto on_layer = [&](const MatrixLayer& layer) {
      if (layer.quantised()) return run_layer(layer, machine, run);
      run.host.push_back(
          {layer.node->name, layer.node->op, Geometry(layer).workload().multiplies()});
      return compute_float_layer(layer);
    };
    walk(graph_, values, on_layer, [](const Node&) {});
    for (const std::string& name : graph_.outputs) {
      run.outputs.push_back({name, values.get(name)});
      if (!run.outputs.back().tensor.bytes) bad_input("Tandem cannot compute output '{}'", name);
    }
    for (const Node* node : values.computed()) run.host.push_back({node->name, node->op});
    return run;
  });
}

}  // namespace tandem::model

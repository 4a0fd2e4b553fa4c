#pragma once

#include <expected>
#include <functional>

#include "model/onnx_library.h"
#include "model/workload_file.h"
#include "nest/operands.h"

namespace tandem::model {

/// A workload that a machine has run.
struct MachineRun {
  std::vector<uint8_t> result;  ///< dense, as golden_result gives it
  uint64_t cycles = 0;
  double utilisation = 0;
};

/// Runs a workload on a machine, or says why the machine has no program for it.
using RunWorkload =
    std::function<std::expected<MachineRun, std::string>(const Workload&, const Operands&)>;

struct LayerRun {
  std::string name;
  std::string op;
  Workload workload;  ///< what the machine ran
  uint64_t cycles = 0;
  double utilisation = 0;
  std::vector<std::string> host_steps;  ///< what was left of the layer
  std::string refusal;                  ///< why the machine did no more of it, if it refused
};

struct HostOperation {
  std::string name;
  std::string op;
  int64_t multiplies = 0;  ///< of a layer that is not quantised
};

struct NetworkRun {
  std::vector<NamedTensor> outputs;
  std::vector<LayerRun> layers;
  std::vector<HostOperation> host;
};

/// An ONNX model. Every method throws InputError, naming the file and the node.
class Network {
 public:
  Network(fs::path file, Wanted wanted);

  [[nodiscard]] const Graph& graph() const { return graph_; }

  /// A workload for each convolution and matrix product, in order.
  [[nodiscard]] std::vector<Layer> layers(const SymbolicSizes& sizes) const;

  /// Runs the quantised layers on `machine` and all else on the host. It needs Wanted::values. What
  /// is wrong with the model or its inputs is refused before the machine is first called.
  [[nodiscard]] NetworkRun run(const Tensors& inputs, const RunWorkload& machine) const;

 private:
  void check(const Tensors& inputs) const;

  fs::path file_;
  Graph graph_;
};

}  // namespace tandem::model

#include "targets/infer.h"

#include "accelerator/machine.h"
#include "accelerator/rejection.h"
#include "core/progress.h"
#include "nest/shape.h"

namespace tandem {
namespace {

Json report_of(const model::NetworkRun& run) {
  Json layers = Json::array();
  uint64_t cycles = 0;
  double busy_cycles = 0;
  for (const model::LayerRun& layer : run.layers) {
    cycles += layer.cycles;
    busy_cycles += layer.utilisation * static_cast<double>(layer.cycles);
    layers.push_back({{"name", layer.name},
                      {"op", layer.op},
                      {"shape", shape_text(layer.workload)},
                      {"multiplies", layer.workload.multiplies()},
                      {"cycles", layer.cycles},
                      {"utilisation", layer.utilisation},
                      {"host_steps", layer.host_steps}});
    if (!layer.refusal.empty()) layers.back()["refusal"] = layer.refusal;
  }
  Json host = Json::array();
  for (const model::HostOperation& operation : run.host) {
    host.push_back({{"name", operation.name}, {"op", operation.op}});
    if (operation.multiplies != 0) host.back()["multiplies"] = operation.multiplies;
  }
  return {{"status", "measured"},
          {"cycles", cycles},
          {"utilisation", cycles == 0 ? 0 : busy_cycles / static_cast<double>(cycles)},
          {"layers", std::move(layers)},
          {"host", std::move(host)}};
}

}  // namespace

Inference infer(const TargetChoice& choice, const model::Network& network,
                const model::Tensors& inputs) {
  const TargetSpec spec = load_spec(choice);
  if (kind_of(spec) != "accelerator") bad_input("{} is a grid task, which has no RTL", spec.name);

  // Built at the first layer, so that a fault in the model is reported without that wait.
  std::optional<Machine> machine;
  const auto run_workload =
      [&](const Workload& workload,
          const Operands& operands) -> std::expected<model::MachineRun, std::string> {
    if (!machine) {
      const Progress building("building " + spec.name);
      machine.emplace(spec);
    }
    const Progress running("running " + shape_text(workload));
    if (auto refusal = machine->refusal(workload)) return std::unexpected(std::move(*refusal));
    Execution done = machine->run(workload, operands);
    return model::MachineRun{std::move(done.result), done.cycles, done.utilisation};
  };
  try {
    const model::NetworkRun run = network.run(inputs, run_workload);
    return {run.outputs, report_of(run)};
  } catch (const Rejected& rejected) {
    const std::string unnamed_gate = machine ? "cosim" : "build";
    return {.report = {{"status", "rejected"},
                       {"gate", rejected.gate.empty() ? unnamed_gate : rejected.gate},
                       {"reason", rejected.what()}}};
  }
}

}  // namespace tandem

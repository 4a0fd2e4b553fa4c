#pragma once

#include "model/network.h"
#include "targets/open_target.h"

namespace tandem {

/// A network's outputs, and the `--json` object of `tandem infer`. If the machine is at fault, that
/// is a rejection in the same form as an evaluation's, and there are no outputs.
struct Inference {
  std::vector<model::NamedTensor> outputs;
  Json report;
};

/// Runs a quantised network with its matrix work on a design's simulated RTL. Throws InputError.
[[nodiscard]] Inference infer(const TargetChoice& choice, const model::Network& network,
                              const model::Tensors& inputs);

}  // namespace tandem

#pragma once

#include "model/graph.h"
#include "model/workload_file.h"

namespace tandem::model {

/// A graph's inputs, without values. Throws InputError if a symbolic size is not among `sizes`, or
/// one of `sizes` is not in the graph.
[[nodiscard]] Tensors describe_inputs(const Graph& graph, const SymbolicSizes& sizes);

/// Throws InputError unless `inputs` are the graph's, with the types and shapes that it states.
void check_inputs(const Graph& graph, const Tensors& inputs);

}  // namespace tandem::model

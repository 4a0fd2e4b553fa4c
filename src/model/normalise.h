#pragma once

#include "model/graph.h"

namespace tandem::model {

/// Rewrites a graph, without changing its results, so that later code meets fewer forms:
///
///   com.microsoft.QLinearAdd(a, b)   becomes   Quantize(Add(Dequantize(a), Dequantize(b)))
///   Transpose(Dequantize(w))         becomes   Dequantize(Transpose(w))
///
/// The first is how ONNX Runtime's quantiser writes the operators between layers. The second, which
/// also moves reshapes, puts each Dequantize next to the layer that reads it.
[[nodiscard]] Graph normalised(Graph graph);

}  // namespace tandem::model

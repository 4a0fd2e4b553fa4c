#pragma once

#include "model/matrix_layer.h"

namespace tandem::model {

/// The output of a layer that a quantiser left in floating point, which no machine can run.
[[nodiscard]] Tensor compute_float_layer(const MatrixLayer& layer);

}  // namespace tandem::model

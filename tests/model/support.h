#pragma once

#include <gmock/gmock.h>

#include "core/error.h"
#include "nest/shape.h"

namespace tandem::model {

using Shapes = std::vector<std::string>;

inline Shapes shapes_of(const std::vector<Layer>& layers) {
  Shapes shapes;
  for (const Layer& layer : layers) shapes.push_back(shape_text(layer.workload));
  return shapes;
}

inline auto is_refused_for(const std::string& cause) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(cause));
}

}  // namespace tandem::model

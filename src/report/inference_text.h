#pragma once

#include "core/json.h"

namespace tandem {

/// The result of `tandem infer`, for people.
[[nodiscard]] std::string inference_text(const Json& report);

}  // namespace tandem

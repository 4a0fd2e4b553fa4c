#pragma once

#include "core/json.h"

namespace tandem {

/// The result of `tandem map`, for people.
[[nodiscard]] std::string mapping_text(const Json& result);

/// An evaluation's report, of either kind of target, for people.
[[nodiscard]] std::string evaluation_text(const Json& report);

}  // namespace tandem

// Programs that a validator must refuse.
#pragma once

#include <vector>

#include "contract.h"
#include "tandem/reference.h"

namespace reference {

/// Eighteen programs, each of which breaks one rule.
[[nodiscard]] std::vector<tandem::StressCase> controls(const Contract& contract);

}  // namespace reference

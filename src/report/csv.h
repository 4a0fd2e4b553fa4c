#pragma once

#include <string>
#include <vector>

#include "core/json.h"

namespace tandem {

/// One line of CSV (RFC 4180). Numbers keep every digit and null is empty. A string stays text in a
/// spreadsheet: one that would be read as a formula gets a leading apostrophe.
[[nodiscard]] std::string csv_line(const std::vector<Json>& cells);

}  // namespace tandem

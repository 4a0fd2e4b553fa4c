#pragma once

#include <string>
#include <vector>

#include "core/json.h"

namespace tandem {

/// One HTML file that opens offline: the plotting library, the named scripts of assets/report, and
/// `data`, which is passed to the `draw` function of those scripts.
///
/// The data travels as base64 and the scripts only make text nodes of it, so no text of a user, an
/// agent or a tool is ever read as markup.
[[nodiscard]] std::string html_page(const std::vector<std::string>& scripts, const Json& data);

/// Text in the form that the scripts' `unpack` reads, for a part of the data that can wait.
[[nodiscard]] std::string packed(std::string_view text);

}  // namespace tandem

#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/json.h"

namespace tandem {

/// One HTML file that opens offline: the plotting library, the named scripts of assets/report, and
/// `data`, which is passed to the `draw` function of those scripts.
///
/// The data travels as base64 and the scripts only make text nodes of it, so no text of a user, an
/// agent or a tool is ever read as markup.
/// `parts` are packed texts that can wait until a script asks for `embedded("part-" + number)`.
[[nodiscard]] std::string html_page(const std::vector<std::string>& scripts, const Json& data,
                                    const std::map<int64_t, std::string>& parts = {});

/// Text in the form in which a page holds it.
[[nodiscard]] std::string packed(std::string_view text);

}  // namespace tandem

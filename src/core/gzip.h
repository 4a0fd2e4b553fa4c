#pragma once

#include <string>
#include <string_view>

namespace tandem {

/// `bytes` as one gzip member. The same bytes always give the same result.
[[nodiscard]] std::string gzipped(std::string_view bytes);

}  // namespace tandem

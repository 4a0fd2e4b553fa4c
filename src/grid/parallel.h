#pragma once

#include <cstddef>
#include <functional>

namespace tandem::grid {

[[nodiscard]] std::size_t thread_count();

/// Calls `work` for each of 0..count on the shared threads, and rethrows what it throws. Calls may
/// nest.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace tandem::grid

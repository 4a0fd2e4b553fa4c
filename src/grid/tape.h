// Tapes on disk: raw little-endian 32-bit words in global order.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/files.h"
#include "grid/machine.h"

namespace tandem::grid {

[[nodiscard]] inline std::string_view bytes_of(std::span<const Word> words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

/// Throws InputError unless the file holds exactly `expected_words` words.
[[nodiscard]] std::vector<Word> read_tape(const fs::path& path, std::uint64_t expected_words);

inline void write_tape(const fs::path& path, std::span<const Word> words) {
  write_file(path, bytes_of(words));
}

}  // namespace tandem::grid

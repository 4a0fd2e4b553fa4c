#include "grid/tape.h"

#include "core/error.h"
#include "grid/executable.h"

namespace tandem::grid {

std::vector<Word> read_tape(const fs::path& path, std::uint64_t expected_words) {
  const std::string bytes = read_file(path, kMaxTapeWords * sizeof(Word));
  if (bytes.size() % sizeof(Word) != 0) {
    bad_input("{}: {} bytes are not a whole number of 32-bit words; the program receives {} words",
              path.string(), bytes.size(), expected_words);
  }
  std::vector<Word> words(bytes.size() / sizeof(Word));
  if (words.size() != expected_words) {
    bad_input("{}: the tape is too {}: it has {} words, and the program receives {}", path.string(),
              words.size() < expected_words ? "short" : "long", words.size(), expected_words);
  }
  bytes.copy(reinterpret_cast<char*>(words.data()), bytes.size());
  return words;
}

}  // namespace tandem::grid

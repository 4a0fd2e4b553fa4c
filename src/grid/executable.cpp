#include "grid/executable.h"

#include <algorithm>

#include "core/error.h"
#include "grid/execute/engine.h"
#include "grid/execute/flatten.h"

namespace tandem::grid {

Executable::Executable(const Program& program, Strategy strategy)
    : words_(static_cast<std::size_t>(program.words)),
      input_words_(program.input_words),
      output_words_(program.output_words) {
  if (std::max(input_words_, output_words_) > kMaxTapeWords) {
    bad_input(
        "the program receives {} words and sends {}; a run's tapes are limited to {} words each",
        input_words_, output_words_, kMaxTapeWords);
  }
  const Program flat = flatten(program);
  code_ = std::make_shared<const Code>(compile(flat, choose_lanes(flat, strategy)));
}

RunResult Executable::run(std::span<const Word> input, bool keep_memory) const {
  if (input.size() != input_words_) {
    bad_input("the input tape is too {}: it has {} words, and the program receives {}",
              input.size() < input_words_ ? "short" : "long", input.size(), input_words_);
  }
  Engine engine(*code_, static_cast<std::int64_t>(words_ + input_words_ + output_words_));
  const std::span<Word> tapes = engine.memory().subspan(words_ + 1);
  std::ranges::copy(input, tapes.begin());
  engine.run();
  RunResult result;
  result.output.assign_range(tapes.subspan(input_words_, output_words_));
  if (keep_memory) result.memory.assign_range(engine.memory().first(words_ + 1));
  return result;
}

}  // namespace tandem::grid

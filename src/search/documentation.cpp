#include "search/documentation.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"

namespace tandem::search {
namespace {

/// A loss of fewer words than this is ordinary editing.
constexpr size_t kNoticedWords = 10;

size_t count_words(std::string_view text) {
  size_t words = 0;
  bool inside = false;
  for (const unsigned char letter : text) {
    const bool was_inside = std::exchange(inside, std::isalpha(letter) != 0);
    words += inside && !was_inside ? 1 : 0;
  }
  return words;
}

size_t words_between(std::string_view text, std::string_view open, std::string_view close) {
  size_t words = 0;
  for (size_t at = text.find(open); at != std::string_view::npos;) {
    const size_t end = text.find(close, at + open.size());
    words += count_words(text.substr(at, end - at));
    at = text.find(open, end);
  }
  return words;
}

size_t documentation_words(std::string_view path, std::string_view text) {
  if (path.ends_with(".md") || path.ends_with(".txt")) return count_words(text);
  if (path.ends_with(".toml") || path.ends_with(".py")) {
    return words_between(text, "#", "\n") + words_between(text, "\nabout", "\n");
  }
  return words_between(text, "//", "\n") + words_between(text, "/*", "*/");
}

}  // namespace

void note_lost_documentation(Json& report, const FileTree& candidate, const FileTree& control) {
  // Words in new files may have moved there from the old ones.
  size_t moved = 0;
  for (const auto& [path, text] : candidate) {
    if (!control.contains(path)) moved += documentation_words(path, text);
  }
  for (const auto& [path, text] : control) {
    const auto kept = candidate.find(path);
    if (kept != candidate.end() && kept->second == text) continue;
    const size_t before = documentation_words(path, text);
    const size_t after = kept == candidate.end() ? 0 : documentation_words(path, kept->second);
    if (after >= before) continue;
    const size_t credit = std::min(moved, before - after);
    moved -= credit;
    const size_t lost = before - after - credit;
    if (lost < kNoticedWords || 2 * lost <= before) continue;
    const Json note =
        fmt::format("documentation removed: machine/{} lost {} of its {} words of comments", path,
                    lost, before);
    if (!std::ranges::contains(report["notes"], note)) report["notes"].push_back(note);
  }
}

}  // namespace tandem::search

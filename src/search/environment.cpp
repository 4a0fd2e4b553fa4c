#include "search/environment.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "core/json.h"
#include "core/text.h"

namespace tandem::search {
namespace {

/// Anything shorter, or a count such as MAX_TOKENS, is a setting and would be found in ordinary
/// code.
constexpr size_t kShortestSecret = 8;

bool names_a_secret(std::string_view name) {
  const std::string lowered = lower_case(name);
  return std::ranges::any_of(std::array{"key", "token", "secret", "password", "authorization"},
                             [&](const char* word) { return lowered.contains(word); });
}

}  // namespace

Environment user_environment() {
  Environment variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    if (equals < text.size() - 1)
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

std::optional<fs::path> find_on_path(std::string_view name) {
  const std::string path = user_environment()["PATH"];
  for (const std::string_view folder : split(path, ':')) {
    fs::path program = fs::absolute(fs::path(folder) / name);
    if (access(program.c_str(), X_OK) == 0 && fs::is_regular_file(program)) return program;
  }
  return std::nullopt;
}

std::string last_gasp(const Outcome& outcome) {
  const std::string_view errors = trim(outcome.err);
  if (errors.empty()) return outcome.ending();
  return fmt::format("{}: {}", outcome.ending(), errors.substr(errors.rfind('\n') + 1));
}

Redactor::Redactor(const Environment& environment) {
  for (const auto& [name, value] : environment) {
    if (names_a_secret(name) && !value.starts_with('/')) secrets_.push_back(value);
    if (!value.starts_with('{')) continue;
    const Json fields = Json::parse(value, nullptr, false).flatten();
    for (const auto& [place, field] : fields.items()) {
      if (field.is_string() && names_a_secret(place.substr(place.rfind('/') + 1))) {
        secrets_.push_back(field);
      }
    }
  }
  std::erase_if(secrets_, [](const std::string& text) {
    return text.size() < kShortestSecret || parse_number<uint32_t>(text).has_value();
  });
  std::ranges::sort(secrets_, std::greater{}, &std::string::size);
}

std::string Redactor::operator()(std::string text) const {
  for (const std::string& secret : secrets_)
    text = replace_all(std::move(text), secret, "REDACTED");
  return text;
}

}  // namespace tandem::search

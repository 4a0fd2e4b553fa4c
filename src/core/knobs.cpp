#include "core/knobs.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "core/error.h"
#include "core/settings.h"
#include "core/text.h"

namespace tandem {
namespace {

constexpr int64_t kMaxValues = 65536;

std::string describe(const std::vector<Json>& values) {
  constexpr size_t kMostListed = 12;
  std::vector<std::string> words;
  words.reserve(values.size());
  for (const Json& value : values) words.push_back(to_text(value));
  if (words.size() <= kMostListed) return fmt::format("{}", fmt::join(words, ", "));
  return fmt::format("{}, {}, {}, ..., {}", words[0], words[1], words[2], words.back());
}

std::vector<Json> allowed_values(const Settings& table) {
  std::vector<Json> values;
  if (const Settings* listed = table.find("values")) {
    for (const Settings& value : listed->list()) values.push_back(value.scalar());
    return values;
  }
  if (table.find("min") == nullptr) table.refuse("needs 'values', or 'min' and 'max'");
  const int64_t min = table.at("min").integer(INT32_MIN, INT32_MAX);
  const int64_t step = table.find("step") != nullptr ? table.at("step").integer(1, INT32_MAX) : 1;
  const int64_t max = table.at("max").integer(min, min + (kMaxValues - 1) * step);
  for (int64_t value = min; value <= max; value += step) values.emplace_back(value);
  return values;
}

Knob read_knob(const Settings& table) {
  const auto in_name = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  if (table.key().empty() || std::isalpha(static_cast<unsigned char>(table.key().front())) == 0 ||
      !std::ranges::all_of(table.key(), in_name)) {
    table.refuse("a knob's name is a letter, then letters, digits and '_'");
  }
  table.allow_only({"about", "default", "values", "min", "max", "step", "try", "relieves"});
  Knob knob{.name = table.key(), .allowed = allowed_values(table)};
  const auto allowed = [&](const Settings& value) {
    if (!std::ranges::contains(knob.allowed, value.scalar())) {
      value.refuse(fmt::format("{} is out of range for {}; allowed: {}", to_text(value.scalar()),
                               knob.name, describe(knob.allowed)));
    }
    return value.scalar();
  };
  knob.value = allowed(table.at("default"));
  if (const Settings* about = table.find("about")) knob.about = about->text();
  if (const Settings* tried = table.find("try")) {
    for (const Settings& value : tried->list()) knob.tried.push_back(allowed(value));
  } else {
    knob.tried = knob.allowed;
  }
  if (const Settings* causes = table.find("relieves")) {
    knob.relieves.append_range(causes->list() | std::views::transform(&Settings::text));
  }
  return knob;
}

/// The knob that a user means by `name`, in any letter case.
const Knob& find_knob(const std::vector<Knob>& knobs, std::string_view name,
                      const fs::path& folder) {
  auto found = std::ranges::find(knobs, name, &Knob::name);
  if (found == knobs.end()) {
    found = std::ranges::find(knobs, lower_case(name),
                              [](const Knob& knob) { return lower_case(knob.name); });
  }
  if (found != knobs.end()) return *found;
  std::vector<std::string> names;
  names.reserve(knobs.size());
  for (const Knob& knob : knobs) names.push_back(knob.name);
  bad_input("{} has no knob '{}'; {}", (folder / kKnobsFile).string(), name, suggest(name, names));
}

}  // namespace

std::vector<Knob> read_knobs(const FileTree& machine, const fs::path& folder) {
  std::vector<Knob> knobs;
  if (!machine.contains(kKnobsFile)) return knobs;
  const Settings file = Settings::parse(machine.at(kKnobsFile), folder / kKnobsFile);
  for (const Settings& table : file.entries()) knobs.push_back(read_knob(table));
  return knobs;
}

FileTree with_knob(FileTree machine, std::string_view name, const Json& value,
                   const fs::path& folder) {
  const std::vector<Knob> knobs = read_knobs(machine, folder);
  const Knob& knob = find_knob(knobs, name, folder);
  std::string& text = machine.at(kKnobsFile);
  const Settings file = Settings::parse(text, folder / kKnobsFile);
  const auto match = std::ranges::find(knob.allowed, value);
  if (match == knob.allowed.end()) {
    file.at(knob.name).refuse(
        fmt::format("{} is out of range; allowed: {}", to_text(value), describe(knob.allowed)));
  }
  if (*match != knob.value) text = file.at(knob.name).at("default").replaced_in(text, *match);
  return machine;
}

FileTree with_settings(FileTree machine, const std::vector<std::string>& settings,
                       const fs::path& folder) {
  for (const std::string_view setting : settings) {
    const size_t equals = setting.find('=');
    if (equals == std::string_view::npos) bad_input("--set {}: write it as KNOB=VALUE", setting);
    const std::string_view typed = trim(setting.substr(equals + 1));
    Json value = Json::parse(typed, nullptr, false);
    if (value.is_discarded()) value = typed;
    machine = with_knob(std::move(machine), trim(setting.substr(0, equals)), value, folder);
  }
  return machine;
}

}  // namespace tandem

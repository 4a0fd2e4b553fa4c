#include "core/settings.h"

#include <toml++/toml.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace tandem {

class SettingsReader {
 public:
  explicit SettingsReader(const std::string& file) : file_(std::make_shared<std::string>(file)) {}

  [[nodiscard]] Settings read(const toml::node& node, std::string_view key) const {
    Settings settings;
    settings.file_ = file_;
    settings.key_ = key;
    settings.line_ = std::max<size_t>(1, node.source().begin.line);
    settings.column_ = node.source().begin.column;
    settings.end_column_ = node.source().end.column;
    if (const toml::table* table = node.as_table()) {
      settings.value_ = Json::object();
      for (const auto& [name, value] : *table)
        settings.children_.push_back(read(value, name.str()));
      std::ranges::sort(settings.children_, {}, [](const Settings& child) {
        return std::pair(child.line_, child.column_);
      });
    } else if (const toml::array* array = node.as_array()) {
      settings.value_ = Json::array();
      for (const toml::node& value : *array) settings.children_.push_back(read(value, key));
    } else if (node.is_integer()) {
      settings.value_ = node.as_integer()->get();
    } else if (node.is_floating_point()) {
      settings.value_ = node.as_floating_point()->get();
    } else if (node.is_boolean()) {
      settings.value_ = node.as_boolean()->get();
    } else if (node.is_string()) {
      settings.value_ = node.as_string()->get();
    }
    return settings;
  }

 private:
  std::shared_ptr<const std::string> file_;
};

Settings Settings::parse(std::string_view text, const std::string& file) {
  try {
    return SettingsReader(file).read(toml::parse(text), "");
  } catch (const toml::parse_error& error) {
    bad_input("{}:{}: {}", file, error.source().begin.line, error.description());
  }
}

void Settings::refuse(std::string_view cause) const {
  bad_input("{}:{}: {}{}{}", *file_, line_, key_, key_.empty() ? "" : ": ", cause);
}

const std::vector<Settings>& Settings::entries() const {
  if (!value_.is_object()) refuse("must be a table");
  return children_;
}

const std::vector<Settings>& Settings::list() const {
  if (!value_.is_array()) refuse("must be a list in [brackets]");
  return children_;
}

const Settings* Settings::find(std::string_view key) const {
  const auto found = std::ranges::find(entries(), key, &Settings::key_);
  return found == children_.end() ? nullptr : &*found;
}

const Settings& Settings::at(std::string_view key) const {
  const Settings* found = find(key);
  if (found == nullptr) refuse(fmt::format("the key '{}' is missing", key));
  return *found;
}

void Settings::allow_only(const std::vector<std::string>& keys) const {
  for (const Settings& entry : entries()) {
    if (!std::ranges::contains(keys, entry.key_)) {
      entry.refuse("unknown key; " + suggest(entry.key_, keys));
    }
  }
}

const Json& Settings::scalar() const {
  if (value_.is_structured() || value_.is_null()) refuse("must be a number, a string or a boolean");
  return value_;
}

int64_t Settings::integer(int64_t min, int64_t max) const {
  if (!value_.is_number_integer()) refuse("must be a whole number, without quotes");
  const auto value = value_.get<int64_t>();
  if (value < min || value > max) {
    refuse(fmt::format("{} is out of range; allowed: {} to {}", value, min, max));
  }
  return value;
}

double Settings::number(double min, double max) const {
  if (!value_.is_number()) refuse("must be a number, without quotes");
  const auto value = value_.get<double>();
  if (std::isnan(value) || value < min || value > max) {
    refuse(fmt::format("{} is out of range; allowed: {} to {}", value, min, max));
  }
  return value;
}

bool Settings::flag() const {
  if (!value_.is_boolean()) refuse("must be true or false, without quotes");
  return value_.get<bool>();
}

std::string Settings::text() const {
  if (!value_.is_string()) refuse("must be a string in quotes");
  return value_.get<std::string>();
}

std::string Settings::choice(const std::vector<std::string>& allowed) const {
  std::string chosen = lower_case(text());
  if (!std::ranges::contains(allowed, chosen)) {
    refuse(fmt::format("'{}' is unknown; {}", text(), suggest(chosen, allowed)));
  }
  return chosen;
}

std::string Settings::replaced_in(std::string_view text, const Json& value) const {
  // toml++ counts columns in code points, after any byte-order mark.
  const auto offset_of = [&](size_t column) {
    size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    for (size_t line = 1; line < line_; ++line) at = text.find('\n', at) + 1;
    for (size_t passed = 1; passed < column; ++passed) {
      for (++at; at < text.size() && (text[at] & 0xC0) == 0x80;) ++at;
    }
    return std::min(at, text.size());
  };
  return fmt::format("{}{}{}", text.substr(0, offset_of(column_)), to_text(value),
                     text.substr(offset_of(end_column_)));
}

}  // namespace tandem

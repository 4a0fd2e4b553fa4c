#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/json.h"

namespace tandem {

/// A value of a TOML file with its place, so that every complaint names the file and the line.
/// Each accessor throws InputError if the value is of another type or outside what it allows.
class Settings {
 public:
  /// The file's top table. `file` is the name that messages use.
  [[nodiscard]] static Settings parse(std::string_view text, const std::string& file);

  /// A table's value, which must be there.
  [[nodiscard]] const Settings& at(std::string_view key) const;
  /// A table's value, or null.
  [[nodiscard]] const Settings* find(std::string_view key) const;
  /// Refuses any other key in a table, suggesting the nearest.
  void allow_only(const std::vector<std::string>& keys) const;

  /// A table's values in the file's order.
  [[nodiscard]] const std::vector<Settings>& entries() const;
  /// An array's values.
  [[nodiscard]] const std::vector<Settings>& list() const;

  [[nodiscard]] int64_t integer(int64_t min = INT64_MIN, int64_t max = INT64_MAX) const;
  [[nodiscard]] double number(double min, double max) const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string choice(const std::vector<std::string>& allowed) const;
  /// A number, string or boolean.
  [[nodiscard]] const Json& scalar() const;

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] size_t line() const { return line_; }
  /// The file's text with this one-line value replaced, and all else kept as it was.
  [[nodiscard]] std::string replaced_in(std::string_view text, const Json& value) const;

  /// Throws InputError: "FILE:LINE: KEY: cause".
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  friend class SettingsReader;

  std::shared_ptr<const std::string> file_;
  std::string key_;
  size_t line_ = 1, column_ = 1, end_column_ = 1;
  Json value_;  ///< a scalar, or an empty object or array to mark a container
  std::vector<Settings> children_;
};

}  // namespace tandem

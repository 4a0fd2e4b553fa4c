#pragma once

#include <string>
#include <vector>

namespace tandem {

/// Aligned columns for a terminal. A column of numbers is set to the right.
class Table {
 public:
  explicit Table(std::vector<std::string> header) { rows_.push_back(std::move(header)); }

  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }

  /// The rows, each indented by `indent` spaces and ended by a newline.
  [[nodiscard]] std::string text(size_t indent = 0) const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace tandem

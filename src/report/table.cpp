#include "report/table.h"

#include <fmt/format.h>

#include <algorithm>

namespace tandem {

std::string Table::text(size_t indent) const {
  struct Column {
    size_t width = 0;
    bool numeric = true;
  };
  std::vector<Column> columns;
  for (const auto& row : rows_) {
    columns.resize(std::max(columns.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      columns[i].width = std::max(columns[i].width, row[i].size());
      if (&row != &rows_.front() &&
          row[i].find_first_not_of("0123456789+-.,%") != std::string::npos) {
        columns[i].numeric = false;
      }
    }
  }
  std::string out;
  for (const auto& row : rows_) {
    std::string line(indent, ' ');
    for (size_t i = 0; i < row.size(); ++i) {
      line += columns[i].numeric ? fmt::format("{:>{}}  ", row[i], columns[i].width)
                                 : fmt::format("{:<{}}  ", row[i], columns[i].width);
    }
    out += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return out;
}

}  // namespace tandem

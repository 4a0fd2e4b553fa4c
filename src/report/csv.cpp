#include "report/csv.h"

#include <fmt/ranges.h>

#include <ranges>

#include "core/text.h"

namespace tandem {
namespace {

std::string csv_field(const Json& cell) {
  if (cell.is_null()) return "";
  if (!cell.is_string()) return to_text(cell);
  const auto& text = cell.get_ref<const std::string&>();
  const bool is_formula = trim(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0;
  return fmt::format("\"{}{}\"", is_formula ? "'" : "", replace_all(text, "\"", "\"\""));
}

}  // namespace

std::string csv_line(const std::vector<Json>& cells) {
  return fmt::format("{}\r\n", fmt::join(cells | std::views::transform(csv_field), ","));
}

}  // namespace tandem

// SCALE-Sim's topology tables. SCALE-Sim reads columns by position and ignores the header; here a
// header that names every column is believed, so that a table in another order is not misread.
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.h"
#include "model/layer_tables.h"
#include "model/window.h"

namespace tandem::model {
namespace {

using Row = std::vector<std::string>;
/// Where each field is in a row.
using Columns = std::map<std::string, size_t>;

constexpr size_t kMaxLinesInRow = 16;

const Row kConvolution{"IFMAP height", "IFMAP width", "filter height", "filter width",
                       "channels",     "num filter",  "stride"};
const Row kGemm{"M", "N", "K"};

/// A quote is special only where it opens a cell, so the one in `12" panel` is text.
Row cells_of(std::string_view line, char separator, bool& quoted) {
  Row cells(1);
  bool in_quoted_cell = quoted = false;
  for (const char letter : line) {
    if (letter == '"' && (in_quoted_cell || trim(cells.back()).empty())) {
      in_quoted_cell = true;
      quoted = !quoted;
    } else if (letter == separator && !quoted) {
      cells.emplace_back();
      in_quoted_cell = false;
    } else {
      cells.back() += letter;
    }
  }
  for (std::string& cell : cells) cell = std::string(trim(replace_all(cell, "\u00a0", " ")));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// A row for each line. One with a line break inside quotes stands at its last line.
std::vector<Row> rows_of(std::string_view text, const std::string& file) {
  if (text.starts_with("\ufeff")) text.remove_prefix(3);
  const std::string plain = replace_all(replace_all(std::string(text), "\r\n", "\n"), "\r", "\n");
  const std::vector<std::string_view> lines = split(plain, '\n');
  const char separator = std::ranges::max({',', ';', '\t', '|'}, {}, [&](char candidate) {
    // Tabs also pad the cells of tables that use commas.
    const auto uses = [&](auto line) { return std::ranges::count(line, candidate) >= 3; };
    return std::ranges::count_if(lines, uses);
  });
  std::vector<Row> rows(lines.size());
  for (size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    if (trim(lines[first]).starts_with('#')) continue;
    bool quoted = false;
    std::string record(lines[first]);
    Row cells = cells_of(record, separator, quoted);
    while (quoted) {
      ++last;
      if (last == lines.size() || last == first + kMaxLinesInRow) {
        bad_input("{}:{}: a quote is not closed", file, first + 1);
      }
      cells = cells_of(record.append(" ").append(lines[last]), separator, quoted);
    }
    rows[last] = std::move(cells);
  }
  return rows;
}

/// A spreadsheet may write 64 as 64.0.
std::optional<int64_t> number_in(std::string_view cell) {
  for (const std::string_view zeros : {".0", ".00", ",0", ",00"}) {
    if (cell.ends_with(zeros))
      return parse_number<int64_t>(cell.substr(0, cell.size() - zeros.size()));
  }
  return parse_number<int64_t>(cell);
}

int64_t numbers_in(const Row& row) {
  return std::ranges::count_if(row, [](const auto& cell) { return number_in(cell).has_value(); });
}

/// A lone cell is a section's title, unless it is a layer that has the wrong separators.
void refuse_unsplit(std::string cell) {
  std::ranges::replace_if(
      cell, [](char letter) { return std::string_view(",;|\t").contains(letter); }, ' ');
  if (std::ranges::count_if(split(cell, ' '),
                            [](auto word) { return number_in(word).has_value(); }) >= 3) {
    bad_input("separate the cells with commas, in every row alike");
  }
}

/// The field that a header's cell names, or nothing.
std::string field_of(std::string_view cell) {
  static const std::map<std::string, std::string> fields{{"layer", "name"},
                                                         {"layername", "name"},
                                                         {"name", "name"},
                                                         {"ifmapheight", "IFMAP height"},
                                                         {"ifmapwidth", "IFMAP width"},
                                                         {"filterheight", "filter height"},
                                                         {"filterwidth", "filter width"},
                                                         {"channel", "channels"},
                                                         {"numfilter", "num filter"},
                                                         {"filter", "num filter"},
                                                         {"stride", "stride"},
                                                         {"strideheight", "stride"},
                                                         {"stridewidth", "stride width"},
                                                         {"m", "M"},
                                                         {"n", "N"},
                                                         {"k", "K"},
                                                         {"batch", "batch"},
                                                         {"batchsize", "batch"}};
  std::string key = lower_case(cell);
  std::erase_if(key, [](char letter) { return letter < 'a' || letter > 'z'; });
  if (key.ends_with('s')) key.pop_back();
  const auto found = fields.find(key);
  return found == fields.end() ? "" : found->second;
}

bool is_header(const Row& row) {
  const auto named = std::ranges::count_if(row, [](auto& cell) { return !field_of(cell).empty(); });
  return named >= 3 && numbers_in(row) == 0;
}

Columns in_order(const Row& fields) {
  Columns columns{{"name", 0}};
  for (const std::string& field : fields) columns.emplace(field, columns.size());
  return columns;
}

/// The columns of `row`, which comes under `header`; that is empty if the table has none.
Columns columns_of(const Row& header, const Row& row) {
  Columns named;
  for (size_t i = 0; i < header.size(); ++i) named.emplace(field_of(header[i]), i);
  const auto has = [&](const std::string& field) { return named.contains(field); };
  const bool convolution = header.empty() ? row.size() > 6 : std::ranges::any_of(kConvolution, has);
  const Row& fields = convolution ? kConvolution : kGemm;
  Columns columns = in_order(fields);
  if (std::ranges::all_of(fields, has)) {
    columns = named;
  } else {
    for (const std::string& field : fields) {
      // Published tables have misspelt and repeated headings, but keep SCALE-Sim's order.
      if (!has(field) || named[field] == columns[field]) continue;
      if (columns[field] < header.size() && field_of(header[columns[field]]) == field) continue;
      bad_input("the header must name the columns {}", fmt::join(fields, ", "));
    }
    columns.merge(named);
  }
  // A number under no heading is a second stride or a batch; a sparsity such as 2:4 is skipped.
  const size_t unnamed = std::max(header.size(), fields.size() + 1);
  for (size_t i = unnamed; i < std::min(row.size(), fields.size() + 3); ++i) {
    if (row[i].empty()) break;
    if (!row[i].contains(':') && !row[i].starts_with('#')) {
      columns.emplace(convolution ? "stride width" : "batch", i);
    }
  }
  return columns;
}

/// SCALE-Sim rounds the output's size up, which is the same as padding the far side.
Axis axis_of(int32_t input, int32_t taps, int32_t stride) {
  if (taps > input) bad_input("a filter of {} is larger than its IFMAP of {}", taps, input);
  return {.input = input,
          .taps = taps,
          .stride = stride,
          .pad_after = (stride - (input - taps) % stride) % stride};
}

Layer layer_of(const Row& row, const Columns& columns) {
  const auto cell = [&](const std::string& field) {
    const auto column = columns.find(field);
    return column != columns.end() && column->second < row.size() ? row[column->second] : "";
  };
  const auto size = [&](const std::string& field) {
    if (cell(field).empty()) bad_input("the row has no {}", field);
    const auto value = number_in(cell(field));
    if (!value) bad_input("{} is '{}', not a plain whole number", field, excerpt(cell(field), 40));
    return extent(*value, field);
  };
  Layer layer{.name = cell("name")};
  Workload& workload = layer.workload;
  const int32_t batch = cell("batch").empty() ? 1 : size("batch");
  if (!columns.contains("stride")) {
    workload = Workload::gemm(size("M"), size("K"), size("N"));
    workload.weights_per_image = batch > 1;
  } else {
    const int32_t across = size(cell("stride width").empty() ? "stride" : "stride width");
    workload.rows = axis_of(size("IFMAP height"), size("filter height"), size("stride"));
    workload.columns = axis_of(size("IFMAP width"), size("filter width"), across);
    (layer.name.contains("DP") ? workload.groups : workload.k) = size("channels");
    workload.n = size("num filter");
  }
  workload.images = batch;
  check_workload(workload);
  return layer;
}

/// Whether `row` is a spreadsheet's total of the layers above it. One that only looks so is
/// refused.
bool is_total(const Row& row, std::span<const Row> above) {
  const auto is_label = [](const std::string& cell) {
    static const Row labels{"total", "totals", "total:", "grand total"};
    return std::ranges::contains(labels, lower_case(cell));
  };
  if (std::ranges::none_of(row, is_label)) return false;
  for (size_t column = 0; column < row.size(); ++column) {
    double sum = 0;
    for (const Row& layer : above) {
      if (column < layer.size()) sum += double(number_in(layer[column]).value_or(0));
    }
    if (const auto total = number_in(row[column]); total && double(*total) != sum) {
      bad_input("this total is not the sum of the rows above; remove it, or rename it if a layer");
    }
  }
  return true;
}

}  // namespace

std::vector<Layer> parse_scale_sim(std::string_view text, const std::string& file) {
  if (text.contains('\0')) bad_input("{}: not UTF-8 text; save it as CSV in UTF-8", file);
  const std::vector<Row> rows = rows_of(text, file);
  const int64_t numbers_in_a_layer = std::ranges::any_of(rows, is_header) ? 3 : 1;
  std::vector<Layer> layers;
  std::vector<Row> layer_rows;
  Row header;
  for (size_t line = 0; line < rows.size(); ++line) try {
      const Row& row = rows[line];
      const bool title = header.empty() && layers.empty() && numbers_in(row) < numbers_in_a_layer;
      if (is_header(row)) {
        header = row;
      } else if (!title && is_total(row, layer_rows)) {
        continue;
      } else if (!title && (row.size() > 1 || numbers_in(row) > 0)) {
        layer_rows.push_back(row);
        layers.push_back(layer_of(row, columns_of(header, row)));
      } else if (!header.empty() && !row.empty()) {
        refuse_unsplit(row.front());
      }
    } catch (const InputError& error) {
      bad_input("{}:{}: {}", file, line + 1, printable(error.what()));
    }
  return layers;
}

}  // namespace tandem::model

#include "report/evaluation_text.h"

#include <fmt/format.h>

#include <map>

#include "report/table.h"

namespace tandem {
namespace {

/// A string as it is, a count with commas, and "-" for null.
std::string cell(const Json& value) {
  if (value.is_null()) return "-";
  if (value.is_string()) return value;
  return value.is_number_integer() && value >= 0 ? with_commas(value.get<uint64_t>())
                                                 : to_text(value);
}

std::string cell(const Json& object, const char* key) {
  return object.contains(key) ? cell(object[key]) : "-";
}

std::string shape_label(const Json& shape) {
  std::string label = shape["shape"];
  if (shape.contains("name")) label = fmt::format("{}: {}", cell(shape, "name"), label);
  return shape["count"] == 1 ? label : fmt::format("{} (x{})", label, cell(shape, "count"));
}

std::string rejection_text(const Json& report) {
  return fmt::format("Rejected at {}: {}\n", cell(report, "gate"), cell(report, "reason"));
}

std::string fates_text(const Json& shape) {
  Table table({"nest", "issues", "words", "fate"});
  for (const Json& fate : shape["list"]) {
    const bool chosen = !shape["chosen"].is_null() && shape["chosen"]["nest"] == fate["nest"];
    table.add({fate["nest"], cell(fate, "issues"), cell(fate, "words"),
               fate.value("refused", chosen ? "chosen" : "encodable")});
  }
  return table.text(2) + '\n';
}

std::string refusals_text(const Json& shape) {
  std::string text;
  for (const auto& [cause, count] : shape["refusals"].items()) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", cause, cell(count));
  }
  return text;
}

std::string cycles_text(const Json& report) {
  const Json& shapes = report["shapes"];
  Table table(
      {"shape", "cycles", "hand-written", "utilisation", "encodable", "proved", "chosen nest"});
  for (const Json& shape : shapes) {
    table.add({shape_label(shape), cell(shape, "cycles"), cell(shape, "hand_written_cycles"),
               fmt::format("{:.1f}%", 100 * shape["utilisation"].get<double>()),
               fmt::format("{} of {}", cell(shape, "encodable"), cell(shape, "nests")),
               cell(shape, "proved"), shape["chosen"]["nest"]});
  }
  if (shapes.size() > 1 || shapes[0]["count"] != 1)
    table.add({"total", cell(report, "total_cycles")});
  return table.text();
}

std::string resources_text(const Json& report) {
  Table table({"module", "LUT", "FF", "BRAM18", "DSP"});
  const auto add = [&](const std::string& name, const Json& used) {
    table.add({name, cell(used, "lut"), cell(used, "ff"), cell(used, "bram18"), cell(used, "dsp")});
  };
  for (const auto& [name, used] : report["modules"].items()) {
    if (!name.contains('.')) add(name, used);
  }
  add("total", report["resources"]);
  const Json& path = report["critical_path"];
  return fmt::format("{}\nClock: {:.3f} ns by cell delays (target {} ns), from {} to {}\n",
                     table.text(), report["clock_ns"].get<double>(),
                     cell(report, "clock_target_ns"), cell(path, "from"), cell(path, "to"));
}

std::string scalars_text(const Json& report) {
  Table table({"", ""});
  for (const auto& [name, value] : report.items()) {
    if (!value.is_structured() && name != "verdict") table.add({name, cell(value)});
  }
  return table.text();
}

}  // namespace

std::string mapping_text(const Json& result) {
  if (result["status"] == "rejected") return rejection_text(result);
  std::string lists;
  std::string remarks;
  std::map<std::string, std::string> meanings;
  Table table({"shape", "nests", "encodable", "chosen", "issues", "words", "refused"});
  for (const Json& shape : result["shapes"]) {
    const Json& chosen = shape["chosen"];
    table.add({shape_label(shape), cell(shape, "nests"), cell(shape, "encodable"),
               cell(chosen, "nest"), cell(chosen, "issues"), cell(chosen, "words"),
               refusals_text(shape)});
    if (shape.contains("list"))
      lists += fmt::format("{}\n{}", shape_label(shape), fates_text(shape));
    if (shape["distinct_programs"] != shape["encodable"]) {
      remarks +=
          fmt::format("{}: {} encodable nests give only {} distinct programs\n", shape_label(shape),
                      cell(shape, "encodable"), cell(shape, "distinct_programs"));
    }
    for (const auto& [cause, about] : shape["causes"].items()) {
      meanings[cause] = about["meaning"];
      if (chosen.is_null() && about["needed"] != about["limit"]) {
        remarks += fmt::format("{} has no encodable nest: {}\n", shape_label(shape),
                               cell(about, "nearest"));
      }
    }
  }
  Table glossary({"cause", "what it means, in the encoder's own words"});
  for (const auto& [cause, meaning] : meanings) glossary.add({cause, meaning});
  return lists + table.text() + (meanings.empty() ? "" : '\n' + glossary.text()) +
         (remarks.empty() ? "" : '\n' + remarks);
}

std::string evaluation_text(const Json& report) {
  if (report["status"] == "rejected") return rejection_text(report);
  std::string text = !report.contains("shapes")
                         ? scalars_text(report)
                         : fmt::format(
                               "All gates passed, with {} stress runs; nests were chosen by the {} "
                               "rule.\n\n{}\n{}",
                               cell(report["stress"], "runs"), cell(report, "select"),
                               cycles_text(report), resources_text(report));
  for (const Json& note : report.value("notes", Json::array()))
    text += fmt::format("Note: {}\n", cell(note));
  if (report.contains("verdict")) text += fmt::format("Verdict: {}\n", cell(report, "verdict"));
  return text;
}

}  // namespace tandem

#include "report/inference_text.h"

#include <fmt/ranges.h>

#include <map>

#include "core/text.h"
#include "report/evaluation_text.h"
#include "report/table.h"

namespace tandem {
namespace {

std::vector<std::string> row_of(const std::string& name, const std::string& shape,
                                const Json& measured) {
  return {name, shape, with_commas(measured["cycles"].get<uint64_t>()),
          fmt::format("{:.1f}%", 100 * measured["utilisation"].get<double>())};
}

std::string host_text(const Json& report) {
  std::map<std::string, int> counts;
  std::string lines;
  for (const Json& operation : report["host"]) {
    if (operation.contains("multiplies")) {
      lines += fmt::format("  {}: all {} multiplies, as it is not quantised\n",
                           operation["name"].get<std::string>(),
                           with_commas(operation["multiplies"].get<uint64_t>()));
    } else {
      ++counts[operation["op"].get<std::string>()];
    }
  }
  for (const auto& [op, count] : counts) lines += fmt::format("  {} x {}\n", count, op);
  for (const Json& layer : report["layers"]) {
    if (layer["host_steps"].empty()) continue;
    lines += fmt::format("  {}: {}{}\n", layer["name"].get<std::string>(),
                         fmt::join(layer["host_steps"].get<std::vector<std::string>>(), ", "),
                         layer.contains("refusal") ? ", which this machine refused" : "");
  }
  return lines.empty() ? "" : "\nOn the host, and not in the cycles:\n" + lines;
}

}  // namespace

std::string inference_text(const Json& report) {
  if (report["status"] == "rejected") return evaluation_text(report);
  Table table({"layer", "shape", "cycles", "utilisation"});
  for (const Json& layer : report["layers"])
    table.add(row_of(layer["name"], layer["shape"], layer));
  table.add(row_of("total", "", report));
  std::string text = table.text() + host_text(report) + "\n";
  for (const Json& output : report["outputs"]) {
    text += fmt::format("Wrote {}\n", output["file"].get<std::string>());
  }
  return printable(text);
}

}  // namespace tandem

#include "search/encoding.h"

namespace tandem::search {
namespace {

Json encode_costs(const std::vector<Cost>& costs) {
  Json encoded = Json::array();
  for (const Cost& cost : costs) {
    encoded.push_back({{"name", cost.name}, {"value", cost.value}, {"weight", cost.weight}});
  }
  return encoded;
}

std::vector<Cost> decode_costs(const Json& encoded) {
  std::vector<Cost> costs;
  for (const Json& cost : encoded) {
    costs.push_back(
        {.name = cost.at("name"), .value = cost.at("value"), .weight = cost.at("weight")});
  }
  return costs;
}

}  // namespace

Json encode(const FileTree& tree) { return tree; }

FileTree decode_tree(const Json& encoded) { return encoded.get<FileTree>(); }

Json encode(const TargetSpec& spec) {
  return {{"name", spec.name}, {"files", encode(spec.files)}, {"options", spec.options}};
}

TargetSpec decode_spec(const Json& encoded) {
  return {.name = encoded.at("name"),
          .files = decode_tree(encoded.at("files")),
          .options = encoded.at("options")};
}

Json encode(const Evaluation& evaluation) {
  Json encoded{{"primary", encode_costs(evaluation.primary)},
               {"secondary", encode_costs(evaluation.secondary)},
               {"obstacles", evaluation.obstacles},
               {"report", evaluation.report},
               {"log", evaluation.log}};
  if (evaluation.rejection) {
    encoded["gate"] = evaluation.rejection->gate;
    encoded["reason"] = evaluation.rejection->reason;
  }
  return encoded;
}

Evaluation decode_evaluation(const Json& encoded) {
  Evaluation evaluation{.primary = decode_costs(encoded.at("primary")),
                        .secondary = decode_costs(encoded.at("secondary")),
                        .obstacles = encoded.at("obstacles"),
                        .report = encoded.at("report"),
                        .log = encoded.value("log", "")};
  if (encoded.contains("gate")) {
    evaluation.rejection = {.gate = encoded.at("gate"), .reason = encoded.at("reason")};
  }
  return evaluation;
}

}  // namespace tandem::search

#include "search/agents/agent.h"

#include "core/error.h"
#include "core/settings.h"

namespace tandem::search {
namespace {

constexpr size_t kMaxPricesBytes = size_t{4} << 20;
constexpr double kMostUsd = 1e6;

}  // namespace

Price read_price(const fs::path& file, const std::string& model) {
  if (model.empty()) bad_input("--prices needs --model, to say which price applies");
  const Settings table = Settings::parse(read_file(file, kMaxPricesBytes), file);
  const Settings* entry = table.find(model);
  if (entry == nullptr) {
    std::vector<std::string> models;
    for (const Settings& listed : table.entries()) models.push_back(listed.key());
    bad_input("{} has no table [\"{}\"]; {}", file.string(), model, suggest(model, models));
  }
  entry->allow_only({"input", "cached_input", "output"});
  const Settings* cached = entry->find("cached_input");
  return {.input = entry->at("input").number(0, kMostUsd),
          .cached_input = (cached != nullptr ? *cached : entry->at("input")).number(0, kMostUsd),
          .output = entry->at("output").number(0, kMostUsd)};
}

std::string worker_name(int64_t worker) { return fmt::format("worker {}", worker); }

}  // namespace tandem::search

#include "accelerator/design.h"

#include <algorithm>
#include <bit>

#include "core/error.h"
#include "core/settings.h"

namespace tandem {
namespace {

constexpr int64_t kMaxBudget = 1'000'000'000'000;

/// Equal shapes are measured once, so each stands once in the list.
void add_layer(std::vector<Layer>& layers, Layer layer) {
  const auto same = std::ranges::find(layers, layer.workload, &Layer::workload);
  if (same == layers.end()) {
    layers.push_back(std::move(layer));
  } else {
    same->count += layer.count;
  }
}

std::vector<Layer> read_shapes(const Settings& list, Design& design) {
  std::vector<Layer> layers;
  for (const Settings& shape : list.list()) {
    const std::string text = shape.text();
    try {
      const Workload workload = parse_shape(text);
      add_layer(layers, {.workload = workload});
      design.places.try_emplace(
          workload, fmt::format("{}:{}: {}", (fs::path(design.name) / "design.toml").string(),
                                shape.line(), list.key()));
    } catch (const InputError& error) {
      shape.refuse(error.what());
    }
  }
  return layers;
}

void read_workloads(const Settings& table, Design& design) {
  table.allow_only({"report", "search", "stress", "row_pitch", "relu"});
  design.report = design.search = read_shapes(table.at("report"), design);
  if (const Settings* search = table.find("search")) design.search = read_shapes(*search, design);
  if (design.report.empty() || design.search.empty()) table.refuse("needs at least one shape");
  if (const Settings* stress = table.find("stress")) design.stress = read_shapes(*stress, design);
  if (const Settings* relu = table.find("relu")) design.relu = relu->flag();
  if (const Settings* pitch = table.find("row_pitch")) {
    design.row_pitch = pitch->text();
    const auto knob = std::ranges::find(design.contract, design.row_pitch, &ContractKnob::name);
    if (knob == design.contract.end() || !knob->pinned || knob->min < 1 || knob->max > 16384) {
      pitch->refuse("must name a pinned knob of [contract] that lies within 1 to 16384");
    }
  }
}

void read_ports(const Settings& table, Design& design) {
  table.allow_only({"prog", "a", "b", "c"});
  const auto bytes = [&](std::string_view port) {
    const int64_t bits = table.at(port).integer();
    if (bits < 32 || bits > 512 || !std::has_single_bit(uint64_t(bits))) {
      table.at(port).refuse(
          fmt::format("{} is out of range; allowed: 32, 64, 128, 256, 512", bits));
    }
    return bits / 8;
  };
  design.program_port_bytes = bytes("prog");
  design.ports = {bytes("a"), bytes("b"), bytes("c")};
}

template <typename Number>
void read_optional(const Settings& table, std::string_view key, Number& value, int64_t min,
                   int64_t max) {
  if (const Settings* given = table.find(key)) value = Number(given->integer(min, max));
}

void read_memory(const Settings& table, Design& design) {
  table.allow_only({"latency", "stall_percent", "stress_latency", "stress_stall_percent"});
  read_optional(table, "latency", design.memory.latency, 0, 4096);
  read_optional(table, "stall_percent", design.memory.stall_percent, 0, 90);
  design.stress_memory = design.memory;
  read_optional(table, "stress_latency", design.stress_memory.latency, 0, 4096);
  read_optional(table, "stress_stall_percent", design.stress_memory.stall_percent, 0, 90);
}

void read_budget(const Settings& table, Design& design) {
  table.allow_only({"run_cycles", "proof_cycles", "select_cycles"});
  read_optional(table, "run_cycles", design.run_cycles, 1, kMaxBudget);
  read_optional(table, "proof_cycles", design.proof_cycles, 0, kMaxBudget);
  read_optional(table, "select_cycles", design.select_cycles, 0, kMaxBudget);
}

void read_contract(const Settings& table, Design& design) {
  for (const Settings& knob : table.entries()) {
    knob.allow_only({"min", "max", "pinned"});
    const int64_t min = knob.at("min").integer(INT32_MIN, INT32_MAX);
    const Settings* pinned = knob.find("pinned");
    design.contract.push_back({knob.key(), min, knob.at("max").integer(min, INT32_MAX),
                               pinned != nullptr && pinned->flag()});
  }
}

void read_params(const Settings& list, Design& design) {
  std::vector<std::string> names;
  names.reserve(design.contract.size());
  for (const ContractKnob& knob : design.contract) names.push_back(knob.name);
  for (const Settings& setting : list.list()) {
    setting.allow_only(names);
    KnobValues& knobs = design.params.emplace_back();
    for (const Settings& knob : setting.entries()) {
      const auto range = std::ranges::find(design.contract, knob.key(), &ContractKnob::name);
      knobs.values.emplace_back(knob.key(), knob.integer(range->min, range->max));
    }
  }
}

std::string read_top(const Settings& value) {
  std::string top = value.text();
  const auto allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  if (top.empty() || !std::ranges::all_of(top, allowed)) value.refuse("must be a module's name");
  return top;
}

}  // namespace

std::vector<Workload> relu_variants(const Design& design, Workload workload) {
  if (!design.relu) return {workload};
  Workload other = workload;
  other.relu = !workload.relu;
  return {workload, other};
}

std::unique_ptr<Mapspace> mapspace_for(const Design& design, const Workload& workload, Tile tile) {
  try {
    return make_mapspace(design.mapspace, workload, tile, design.ports);
  } catch (const InputError& impossible) {
    if (!design.places.contains(workload)) throw;
    bad_input("{}: {}", design.places.at(workload), impossible.what());
  }
}

Design read_design(const TargetSpec& spec) {
  const Settings file =
      Settings::parse(spec.files.at("design.toml"), fs::path(spec.name) / "design.toml");
  file.allow_only({"format", "kind", "top", "clock_ns", "mapspace", "select", "hand_written",
                   "workloads", "ports", "memory", "contract", "params", "budget"});
  Design design{.name = spec.name,
                .folder = spec.options.value("folder", spec.name),
                .top = read_top(file.at("top")),
                .clock_ns = file.at("clock_ns").number(0.1, 1000),
                .mapspace = file.at("mapspace").choice(mapspace_names()),
                .settings = spec.options.value("settings", std::vector<std::string>{}),
                .waves = spec.options.value("waves", ""),
                .reference = subtree(spec.files, "reference"),
                .control = subtree(spec.files, "machine")};
  const Settings* select = file.find("select");
  const std::string rule = select != nullptr ? select->choice({"static", "measured"}) : "static";
  if (spec.options.value("select", rule) == "measured")
    design.selection = Selection::by_measurement;
  if (const Settings* flag = file.find("hand_written")) design.hand_written = flag->flag();
  if (const Settings* table = file.find("contract")) read_contract(*table, design);
  if (const Settings* list = file.find("params")) read_params(*list, design);
  if (const Settings* table = file.find("memory")) read_memory(*table, design);
  if (const Settings* table = file.find("budget")) read_budget(*table, design);
  read_workloads(file.at("workloads"), design);
  read_ports(file.at("ports"), design);
  for (const Json& layer : spec.options.value("workloads", Json::array())) {
    add_layer(design.requested, {parse_shape(layer.at("shape").get<std::string>()),
                                 layer.value("count", uint64_t{1}), layer.value("name", "")});
  }
  return design;
}

}  // namespace tandem

#include "model/workload_file.h"

#include <set>

#include "core/text.h"
#include "model/layer_tables.h"
#include "model/network.h"

namespace tandem {
namespace {

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

bool is_yaml(const fs::path& path) {
  return extension_of(path) == ".yaml" || extension_of(path) == ".yml";
}

/// Timeloop keeps a network as a folder with a file for each layer.
std::vector<Layer> read_problems_in(const fs::path& folder) {
  const std::set<fs::path> files(fs::directory_iterator(folder), {});
  std::vector<Layer> layers;
  for (const fs::path& file : files) {
    if (is_yaml(file)) layers.append_range(model::read_timeloop(file));
  }
  if (layers.empty()) bad_input("{}: the folder has no Timeloop problem (.yaml)", folder.string());
  return layers;
}

std::vector<Layer> read_layers(const fs::path& path, const SymbolicSizes& sizes) {
  const std::string kind = extension_of(path);
  if (kind == ".onnx") return model::Network(path, model::Wanted::shapes).layers(sizes);
  if (!sizes.empty()) bad_input("{}: only an ONNX model has symbolic sizes", path.string());
  if (fs::is_directory(path)) return read_problems_in(path);
  if (is_yaml(path)) return model::read_timeloop(path);
  if (kind == ".csv" || kind == ".tsv" || kind == ".txt") {
    return model::parse_scale_sim(read_file(path, model::kMaxTableBytes), path.string());
  }
  bad_input(
      "{}: a workload file is an ONNX model (.onnx), a SCALE-Sim table (.csv) or a Timeloop "
      "problem (.yaml)",
      path.string());
}

}  // namespace

SymbolicSizes parse_symbolic_sizes(const std::vector<std::string>& settings) {
  SymbolicSizes sizes;
  for (const std::string_view setting : settings) {
    const size_t equals = setting.rfind('=');
    const auto value = parse_number<int64_t>(trim(setting.substr(equals + 1)));
    if (equals == std::string_view::npos || !value || *value < 1) {
      bad_input("'{}' must be NAME=VALUE with a positive whole number, such as batch=1", setting);
    }
    sizes[std::string(trim(setting.substr(0, equals)))] = *value;
  }
  return sizes;
}

std::vector<Layer> read_workload_file(const fs::path& path, const SymbolicSizes& sizes) {
  std::vector<Layer> layers;
  std::map<Workload, size_t> places;
  for (Layer& layer : read_layers(path, sizes)) {
    const auto [place, is_new] = places.emplace(layer.workload, layers.size());
    if (is_new) {
      layers.push_back(std::move(layer));
    } else {
      ++layers[place->second].count;
    }
  }
  if (layers.empty()) bad_input("{}: it has no convolution or matrix product", path.string());
  return layers;
}

}  // namespace tandem

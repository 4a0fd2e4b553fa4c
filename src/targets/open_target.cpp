#include "targets/open_target.h"

#include "accelerator/accelerator_target.h"
#include "core/error.h"
#include "core/installation.h"
#include "core/settings.h"
#include "learn/task.h"
#include "model/workload_file.h"

namespace tandem {
namespace {

constexpr int64_t kDesignFormat = 1;

/// Only these are part of a design, so runs, models and notes may lie beside them.
FileTree read_design_folder(const fs::path& folder) {
  FileTree files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name == "machine" || name == "reference") {
      files.merge(under(name, read_tree(entry.path())));
    } else if (name == "design.toml" || (name.ends_with(".md") && is_plain_path(name))) {
      files[name] = read_file(entry.path(), kMaxTreeBytes);
    }
  }
  return files;
}

Json chosen_workloads(const TargetChoice& choice) {
  std::vector<Layer> layers;
  for (const std::string& shape : choice.shapes) {
    const Workload workload = parse_shape(shape);
    if (!std::ranges::contains(layers, workload, &Layer::workload)) layers.push_back({workload});
  }
  if (!choice.workload.empty()) {
    layers.append_range(read_workload_file(choice.workload, parse_symbolic_sizes(choice.dims)));
  } else if (!choice.dims.empty()) {
    bad_input("--dim gives a size of the model in --workload, and there is none");
  }
  Json list = Json::array();
  for (const Layer& layer : layers) {
    list.push_back(
        {{"shape", shape_text(layer.workload)}, {"count", layer.count}, {"name", layer.name}});
  }
  return list;
}

}  // namespace

TargetSpec load_spec(const TargetChoice& choice) {
  const fs::path folder = find_design(choice.design);
  TargetSpec spec{.name = choice.design, .files = read_design_folder(folder)};
  const FileTree machine =
      with_settings(subtree(spec.files, "machine"), choice.settings, folder / "machine");
  for (auto& [path, bytes] : under("machine", machine)) spec.files[path] = bytes;
  if (Json workloads = chosen_workloads(choice); !workloads.empty())
    spec.options["workloads"] = std::move(workloads);
  spec.options["folder"] = folder.string();
  if (!choice.settings.empty()) spec.options["settings"] = choice.settings;
  if (!choice.select.empty()) spec.options["select"] = choice.select;
  if (!choice.mnist.empty()) spec.options["mnist"] = fs::absolute(choice.mnist).string();
  return spec;
}

std::string kind_of(const TargetSpec& spec) {
  const Settings file =
      Settings::parse(spec.files.at("design.toml"), fs::path(spec.name) / "design.toml");
  if (const Settings* format = file.find("format");
      format != nullptr && format->integer(1) > kDesignFormat) {
    format->refuse(fmt::format("this Tandem reads design folders up to format {}", kDesignFormat));
  }
  const Settings* kind = file.find("kind");
  return kind == nullptr ? "accelerator" : kind->choice({"accelerator", "grid"});
}

std::unique_ptr<Target> open_target(const TargetSpec& spec) {
  if (kind_of(spec) == "grid") return learn::open_grid_task(spec);
  return open_accelerator(spec);
}

MachineFiles load_machine(const TargetChoice& choice, const TargetSpec& spec, fs::path candidate) {
  if (candidate.empty())
    return {subtree(spec.files, "machine"), find_design(choice.design) / "machine"};
  if (fs::is_directory(candidate / "machine") && !fs::exists(candidate / kKnobsFile) &&
      !fs::exists(candidate / "rtl")) {
    candidate /= "machine";
  }
  return {with_settings(read_tree(candidate), choice.settings, candidate), candidate};
}

}  // namespace tandem

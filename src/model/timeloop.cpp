// Timeloop's problem files. A dimension's role comes from the data spaces that it indexes, never
// from its letter, which differs between files.
#include <yaml-cpp/yaml.h>

#include <array>
#include <ranges>

#include "core/text.h"
#include "model/layer_tables.h"
#include "model/window.h"

namespace tandem::model {
namespace {

constexpr int kMaxNesting = 8;  // of includes, and of merges

/// The shapes that a problem may give by name.
constexpr const char* kConvolutionShape = R"(
  coefficients: [{name: Wstride}, {name: Hstride}, {name: Wdilation}, {name: Hdilation}]
  data_spaces:
  - {name: Weights, projection: [[[C]], [[K]], [[R]], [[S]]]}
  - {name: Inputs, projection: [[[N]], [[C]], [[R, Wdilation], [P, Wstride]],
                                [[S, Hdilation], [Q, Hstride]]]}
  - {name: Outputs, projection: [[[N]], [[K]], [[Q]], [[P]]], read_write: true})";
constexpr const char* kGemmShape = R"(
  data_spaces:
  - {name: A, projection: [[[M]], [[K]]]}
  - {name: B, projection: [[[N]], [[K]]]}
  - {name: Z, projection: [[[M]], [[N]]], read_write: true})";

/// A file's text, with each {{include_text('FILE')}} replaced by that file's.
std::string with_includes(const fs::path& file, int& includes) {
  if (++includes > kMaxNesting) bad_input("it includes more than {} files", kMaxNesting);
  std::string text = read_file(file, kMaxTableBytes);
  for (size_t call = 0; (call = text.find("include_text(", call)) != std::string::npos;) {
    const size_t line = text.rfind('\n', call) + 1;
    const size_t open = text.rfind("{{", call), close = text.find("}}", call);
    const size_t name = text.find_first_of("'\"", call), end = text.find_first_of("'\"", name + 1);
    if (open == std::string::npos || close == std::string::npos || end > close ||
        text.find('#', line) < call) {
      ++call;
      continue;
    }
    const fs::path included = file.parent_path() / text.substr(name + 1, end - name - 1);
    text.replace(open, close + 2 - open, with_includes(included, includes) + "\n");
  }
  return text;
}

/// Files write data-spaces or data_spaces, and Hstride or HStride.
std::string key_of(std::string_view text) { return replace_all(lower_case(text), "-", "_"); }

/// A mapping's entries, with those that `<<` and `<<<` merge in. The second merges at every depth,
/// so a key keeps all its values, the strongest first.
class Mapping {
 public:
  explicit Mapping(const std::vector<YAML::Node>& nodes) {
    for (const YAML::Node& node : nodes) add(node, true);
  }

  [[nodiscard]] bool has(const std::string& key) const { return entries_.contains(key); }
  [[nodiscard]] const std::vector<YAML::Node>& all(const std::string& key) const {
    if (!has(key)) bad_input("'{}' is missing", key);
    return entries_.at(key);
  }
  [[nodiscard]] const YAML::Node& at(const std::string& key) const { return all(key).front(); }
  [[nodiscard]] const auto& entries() const { return entries_; }

 private:
  void add(const YAML::Node& node, bool deep) {
    if (++merges_ > kMaxNesting * kMaxNesting) bad_input("it merges too many mappings");
    if (node.IsSequence()) {
      for (const YAML::Node& item : node) add(item, deep);
    }
    if (!node.IsMap()) return;
    for (const auto& entry : node) {
      const std::string key = key_of(entry.first.Scalar());
      if (!key.starts_with("<<") && (deep || !has(key))) entries_[key].push_back(entry.second);
    }
    for (const auto& entry : node) {
      const std::string& key = entry.first.Scalar();
      if (key.starts_with("<<")) add(entry.second, deep && key == "<<<");
    }
  }

  std::map<std::string, std::vector<YAML::Node>> entries_;
  int merges_ = 0;
};

/// One addend of an index: a dimension, times a coefficient if it names one.
struct Term {
  std::string dimension;
  std::string coefficient;
};

struct DataSpace {
  std::string name;
  std::vector<std::vector<Term>> indices;

  [[nodiscard]] bool uses(const std::string& dimension) const {
    return std::ranges::contains(indices | std::views::join, dimension, &Term::dimension);
  }
  [[nodiscard]] bool slides() const {
    return std::ranges::any_of(indices, [](const auto& index) { return index.size() > 1; });
  }
};

/// The input, the weights and the output.
std::array<DataSpace, 3> data_spaces_of(const Mapping& shape) {
  std::vector<DataSpace> read, written;
  for (const YAML::Node& node : shape.at("data_spaces")) {
    const Mapping entry({node});
    const bool output = entry.has("read_write") && entry.at("read_write").as<bool>();
    DataSpace& space = (output ? written : read).emplace_back(key_of(entry.at("name").Scalar()));
    for (const YAML::Node& index : entry.at("projection")) {
      if (space.indices.size() == 64 || index.size() == 0 || index.size() > 2) {
        bad_input("each index of '{}' must be a list of one or two terms", space.name);
      }
      auto& terms = space.indices.emplace_back();
      for (const YAML::Node& term : index) {
        terms.push_back({term[0].as<std::string>(), term.size() > 1 ? term[1].Scalar() : ""});
      }
    }
  }
  if (read.size() != 2 || written.size() != 1) {
    bad_input("it must have two data spaces that are read and one with read_write: true");
  }
  if (read[1].slides() || read[0].name.starts_with("weight")) std::swap(read[0], read[1]);
  if (read[1].slides() || written[0].slides()) bad_input("only one input may have a window");
  return {read[0], read[1], written[0]};
}

/// The sizes and coefficients of a problem.
class Instance {
 public:
  Instance(const Mapping& given, const Mapping& shape) : given_(given) {
    if (!shape.has("coefficients")) return;
    for (const YAML::Node& node : shape.at("coefficients")) {
      const Mapping entry({node});
      defaults_[key_of(entry.at("name").Scalar())] =
          entry.has("default") ? entry.at("default").as<int64_t>() : 1;
    }
  }

  int32_t value(const std::string& name) {
    if (name.empty()) return 1;
    const std::string key = key_of(name);
    used_.push_back(key);
    if (!given_.has(key)) {
      if (!defaults_.contains(key)) bad_input("its instance gives no size for {}", name);
      return extent(defaults_[key], name);
    }
    const std::string& text = given_.at(key).Scalar();
    const auto number = parse_number<int64_t>(text);
    if (!number) bad_input("{} is '{}', not a whole number", name, excerpt(text, 40));
    return extent(*number, name);
  }

  /// A misspelt stride must not pass for the default. H, W and the pads only repeat what P and Q
  /// say.
  void refuse_unused() const {
    for (const auto& [key, nodes] : given_.entries()) {
      const bool derived = key == "h" || key == "w" || key.ends_with("pad");
      if (derived || std::ranges::contains(used_, key)) continue;
      if (parse_number<int64_t>(nodes.front().Scalar()).value_or(0) > 1) {
        bad_input("its shape does not use '{}'; {}", key, suggest(key, used_));
      }
    }
  }

 private:
  const Mapping& given_;
  std::map<std::string, int64_t> defaults_;
  std::vector<std::string> used_;
};

/// Sets the workload's rows and columns from the input's two-term indices, and returns the
/// dimensions that they use. Coefficients named H... mark the rows; otherwise, as in Timeloop's own
/// shape, the first such index is the width.
std::vector<std::string> read_windows(const std::array<DataSpace, 3>& spaces, Instance& instance,
                                      Workload& workload) {
  const auto& [input, weights, output] = spaces;
  std::vector<Axis> axes;
  std::vector<std::string> used;
  bool rows_first = false;
  for (const auto& index : input.indices) {
    if (index.size() == 1) continue;
    const bool tap_first = weights.uses(index[0].dimension);
    const Term &tap = index[tap_first ? 0 : 1], &place = index[tap_first ? 1 : 0];
    if (!weights.uses(tap.dimension) || output.uses(tap.dimension) ||
        !output.uses(place.dimension) || weights.uses(place.dimension) || axes.size() == 2) {
      bad_input("it is not a GEMM or a 1-D or 2-D convolution");
    }
    Axis axis{.taps = instance.value(tap.dimension),
              .stride = instance.value(place.coefficient),
              .dilation = instance.value(tap.coefficient)};
    const int64_t last = int64_t{instance.value(place.dimension) - 1} * axis.stride;
    axis.input = extent(last + axis.reach(), "the input's size");
    if (axes.empty()) rows_first = key_of(place.coefficient).starts_with('h');
    axes.push_back(axis);
    used.insert(used.end(), {tap.dimension, place.dimension});
  }
  axes.resize(2);
  workload.rows = axes[rows_first ? 0 : 1];
  workload.columns = axes[rows_first ? 1 : 0];
  return used;
}

Workload workload_of(const std::array<DataSpace, 3>& spaces, Instance instance) {
  const auto& [input, weights, output] = spaces;
  Workload workload;
  std::vector<std::string> placed = read_windows(spaces, instance, workload);
  const bool convolution = input.slides();
  for (const DataSpace& space : spaces) {
    for (const auto& index : space.indices) {
      const std::string& name = index[0].dimension;
      if (index.size() == 1 && instance.value(index[0].coefficient) != 1) {
        bad_input("{} has a stride but no window", name);
      }
      if (std::ranges::contains(placed, name)) continue;
      placed.push_back(name);
      const int32_t size = instance.value(name);
      const bool a = input.uses(name), b = weights.uses(name), c = output.uses(name);
      if (a + b + c == 1 && size > 1) bad_input("{} indexes only '{}'", name, space.name);
      int32_t& batch = convolution ? workload.groups : workload.images;
      int32_t& pixels = convolution ? workload.images : workload.columns.input;
      int32_t& role = !c ? workload.k : !a ? workload.n : b ? batch : pixels;
      role = extent(int64_t{role} * size, name);
    }
  }
  workload.weights_per_image = !convolution && workload.images > 1;
  instance.refuse_unused();
  check_workload(workload);
  return workload;
}

Mapping shape_of(const Mapping& problem) {
  if (!problem.at("shape").IsScalar()) return Mapping(problem.all("shape"));
  const std::string name = key_of(problem.at("shape").Scalar());
  if (name != "cnn_layer" && name != "gemm_abz") {
    bad_input("the shape '{}' is not cnn-layer or gemm-ABZ; write it out in the file", name);
  }
  return Mapping({YAML::Load(name == "cnn_layer" ? kConvolutionShape : kGemmShape)});
}

Layer layer_of(const Mapping& problem, const fs::path& file) {
  const Mapping shape = shape_of(problem);
  // Early files give the sizes beside the shape.
  const Mapping given = problem.has("instance") ? Mapping(problem.all("instance")) : problem;
  return {.workload = workload_of(data_spaces_of(shape), Instance(given, shape)),
          .name = file.stem().string()};
}

/// The YAML parser's own messages do not name these.
std::string_view likely_cause(std::string_view text) {
  if (text.contains("{{") || text.contains("{%")) {
    return ". Of its template, only include_text is expanded; render it first";
  }
  const bool odd_spaces = text.contains("\n\t") || text.contains("\u00a0");
  return odd_spaces ? ". YAML needs plain spaces, and it has tabs or no-break spaces" : "";
}

}  // namespace

std::vector<Layer> read_timeloop(const fs::path& file) {
  std::string text;
  try {
    int includes = 0;
    text = with_includes(file, includes);
    std::vector<Layer> layers;
    for (const YAML::Node& document : YAML::LoadAll(text)) {
      if (document.IsNull()) continue;
      layers.push_back(layer_of(Mapping(Mapping({document}).all("problem")), file));
    }
    return layers;
  } catch (const std::runtime_error& error) {
    if (text.empty() && std::string_view(error.what()).contains(file.string())) throw;

    bad_input("{}: {}{}", file.string(), printable(replace_all(error.what(), "yaml-cpp: ", "")),
              likely_cause(text));
  }
}

}  // namespace tandem::model

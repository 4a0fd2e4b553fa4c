#include "accelerator/accelerator_target.h"

#include "accelerator/gates.h"
#include "accelerator/mapper.h"
#include "accelerator/rejection.h"
#include "accelerator/workspace.h"
#include "core/installation.h"
#include "core/text.h"

namespace tandem {
namespace {

constexpr std::string_view kMapSchema =
    R"({"type": "object", "additionalProperties": false, "properties": {
  "shape": {"type": "string", "description": "One shape, such as 16x16x16; the scored ones by default"},
  "list": {"type": "boolean", "description": "Also give every nest and its fate"}}})";

class AcceleratorTarget final : public Target {
 public:
  explicit AcceleratorTarget(const TargetSpec& spec) : design_(read_design(spec)) {
    for (const auto& [path, text] : spec.files) {
      if (!path.starts_with("machine/")) frozen_[path] = text;
    }
  }

  [[nodiscard]] Evaluation evaluate(const FileTree& machine,
                                    const EvaluationOptions& options) const override {
    // A failure is the candidate's only if the design's own machine does not share it.
    const auto blame_candidate = [&](const std::exception& failure, const std::string& gate,
                                     bool use_cache) {
      (void)run_gates(design_, design_.control,
                      {.scope = options.scope, .seed = options.seed, .use_cache = use_cache});
      return rejection_at(gate, failure.what());
    };
    try {
      return run_gates(design_, machine, options);
    } catch (const ToolCrash& crash) {
      if (machine == design_.control) throw;
      // A cached control would not run the tool that crashed.
      return blame_candidate(crash, "build", false);
    } catch (const InputError& unmappable) {
      if (machine == design_.control) throw;
      return blame_candidate(unmappable, "mapspace", options.use_cache);
    }
  }

  [[nodiscard]] std::vector<Knob> knobs(const FileTree& machine) const override {
    std::vector<Knob> knobs = read_knobs(machine);
    for (const ContractKnob& contract : design_.contract) {
      const auto knob = std::ranges::find(knobs, contract.name, &Knob::name);
      if (knob == knobs.end()) continue;
      std::erase_if(knob->tried, [&](const Json& value) {
        return value < contract.min || value > contract.max;
      });
      if (contract.pinned) knobs.erase(knob);
    }
    return knobs;
  }

  [[nodiscard]] std::vector<std::string> secondary_names() const override {
    return {"lut", "ff", "bram18", "dsp"};
  }
  [[nodiscard]] std::string primary_unit() const override { return "cycles"; }

  [[nodiscard]] FileTree documents() const override {
    FileTree documents = frozen_;
    documents.merge(under("sdk/tandem", read_tree(sdk_folder() / "tandem")));
    for (const std::string page : {"docs/designs.md", "docs/gates.md", "docs/mapspaces.md"}) {
      if (fs::exists(share_folder() / page)) documents[page] = read_file(share_folder() / page);
    }
    return documents;
  }

  [[nodiscard]] std::vector<AgentTool> tools() const override {
    return {{.name = "map",
             .description =
                 "Run the mapper alone, with no RTL: offer every loop nest to your encoder and "
                 "count its refusals by cause. It takes a moment once the encoder is built.",
             .input_schema = Json::parse(kMapSchema),
             .call = [this](const FileTree& machine, const Json& arguments) {
               const std::vector<Layer> layers =
                   arguments.contains("shape")
                       ? std::vector<Layer>{{parse_shape(arguments["shape"].get<std::string>())}}
                       : design_.measured(Scope::search);
               const Json result =
                   map_machine(design_, machine, "machine", layers, arguments.value("list", false));
               if (result["status"] == "rejected")
                 throw InputError(result["reason"].get<std::string>());
               return result;
             }}};
  }

  [[nodiscard]] std::vector<std::string> angles() const override {
    return {
        "Keep the array busy: overlap loads, multiplies and stores wherever it is idle.",
        "Open the mapspace: remove the commonest refusal cause in both the RTL and the encoder.",
        "Cut fixed latency: program fetch, pipeline fill and drain, which dominate small shapes.",
        "Win outright: take cycles out while shrinking the largest modules, so that no cost grows.",
        "Use the ports better: longer bursts, more requests in flight, and no word moved twice."};
  }

  [[nodiscard]] FileTree export_files(const FileTree& machine) const override {
    try {
      const Candidate candidate = admit(design_, machine, "machine");
      FileTree files = under("rtl", rtl_with_knobs(candidate));
      files["clock.xdc"] =
          fmt::format("create_clock -name clk_i -period {} [get_ports clk_i]\n", design_.clock_ns);
      files.merge(under("programs", programs_of(candidate)));
      return files;
    } catch (const Rejected& rejected) {
      throw InputError(rejected.what());
    }
  }

 private:
  /// The image and listing of each shape's first nest in the static order.
  [[nodiscard]] FileTree programs_of(const Candidate& candidate) const {
    FileTree programs;
    EncoderSession encoder(build_encoder(Cache(), candidate));
    for (const Layer& layer : design_.measured(Scope::report)) {
      const Mapping mapping = map_layer(design_, candidate, encoder, layer);
      if (mapping.best.empty()) continue;
      const std::vector<uint8_t>& image = mapping.best.front().image(layer.workload.relu);
      const std::string name = replace_all(shape_text(layer.workload), " ", "_");
      programs[name + ".bin"] = std::string(image.begin(), image.end());
      programs[name + ".txt"] =
          fmt::format("# {}\n{}", mapping.best.front().nest, encoder.listing(image));
    }
    return programs;
  }

  Design design_;
  FileTree frozen_;
};

}  // namespace

std::unique_ptr<Target> open_accelerator(const TargetSpec& spec) {
  return std::make_unique<AcceleratorTarget>(spec);
}

}  // namespace tandem

#include "accelerator/gates.h"

#include <fmt/ranges.h>

#include <thread>

#include "accelerator/measure.h"
#include "accelerator/rejection.h"
#include "accelerator/source_policy.h"
#include "accelerator/suites.h"
#include "accelerator/synthesis.h"
#include "core/installation.h"
#include "core/interrupt.h"
#include "core/progress.h"
#include "core/sandbox.h"
#include "core/text.h"

namespace tandem {
namespace {

constexpr uint64_t kBriefRunCycles = 50'000;

class GateRun {
 public:
  GateRun(const Design& design, const EvaluationOptions& options)
      : design_(design), options_(options), cache_(options.use_cache) {}

  Evaluation run(const FileTree& machine) {
    try {
      enter("policy");
      build(admit(design_, machine, options_.machine_folder));
      enter("bench");
      run_bench(*rig_);
      enter("stress");
      stress_ = run_stress(*rig_, reference_);
      notes_.append_range(stress_.notes);
      // The longest job: it runs beside the other gates, now that most wrong machines are gone.
      synthesis_.emplace([this] { return synthesise(cache_, rig_->netlist); });
      enter("params");
      for (const KnobValues& settings : design_.params) retest_with(settings);
      enter("mapspace");
      measurements_.resize(layers_.size());
      for_each_layer([&](size_t i) { measurements_[i] = prove_mapspace(*rig_, layers_[i]); });
      enter("cosim");
      for_each_layer([&](size_t i) { time_programs(*rig_, measurements_[i]); });
      if (!rig_->waves.empty()) write_timed_waves(*rig_, measurements_.back());
      progress_.relabel("synthesis");
      const Synthesised cells = synthesis_->get();
      if (options_.scope == Scope::accept) replay_on(cells);
      enter("clock");
      check_clock(cells);
      return measured(cells);
    } catch (const Rejected& rejected) {
      const bool simulated = rejected.gate.empty() && gate_ != "build" && gate_ != "clock";
      return rejection_at(rejected.gate.empty() ? gate_ : rejected.gate,
                          rejected.what() + (simulated ? how_to_repeat() : ""));
    }
  }

 private:
  void enter(const std::string& gate) {
    gate_ = gate;
    passed_.push_back(gate);
    progress_.relabel(gate);
    if (options_.on_gate) options_.on_gate(gate);
  }

  void build(Candidate candidate) {
    std::vector<std::string> dropped = check_sources(design_, candidate);
    if (const auto& problem = sandbox_problem())
      notes_.push_back("tools ran without a sandbox: " + *problem);
    enter("build");
    Background reference([this] { return build_reference(cache_, design_); });
    rig_ = build_rig(design_, std::move(candidate), cache_, SimulatorKind::fast,
                     [&](const Rig& partial) {
                       choose_layers(partial.candidate, EncoderSession(partial.encoder).tile());
                     });
    dropped.append_range(rig_->netlist.dropped);
    for (const std::string& statement : dropped) notes_.push_back("dropped " + statement);
    rig_->seed = options_.seed;
    rig_->waves = design_.waves;
    reference_ = reference.get();
  }

  /// The user's shapes must all be measured; the design's own give way to a smaller machine.
  void choose_layers(const Candidate& candidate, Tile tile) {
    for (const Layer& layer : design_.measured(options_.scope)) {
      if (design_.requested.empty() && !fits(design_, candidate, layer.workload)) {
        notes_.push_back(why_unfit(design_, candidate, layer.workload));
        continue;
      }
      check_runnable(design_, candidate, tile, layer.workload);
      (void)mapspace_for(design_, layer.workload, tile);
      layers_.push_back(layer);
    }
    if (layers_.empty()) throw InputError(notes_.back());
  }

  void retest_with(const KnobValues& settings) {
    Candidate changed = rig_->candidate.with(settings);
    if (changed.knobs.values == rig_->candidate.knobs.values) return;
    try {
      Rig rebuilt = build_rig(design_, std::move(changed), cache_, SimulatorKind::brief);
      rebuilt.seed = rig_->seed;
      rebuilt.waves = rig_->waves;
      run_bench(rebuilt);
      run_stress(rebuilt, reference_);
    } catch (const Rejected& rejected) {
      std::vector<std::string> words;
      words.reserve(settings.values.size());
      for (const auto& [name, value] : settings.values)
        words.push_back(fmt::format("{} = {}", name, value));
      reject("with {}: {}", fmt::join(words, ", "), rejected.what());
    }
  }

  /// Runs `work` for every layer on all cores. The first layer's failure is the one reported.
  void for_each_layer(const std::function<void(size_t)>& work) {
    Progress progress("shapes", layers_.size());
    // Two failures at once would both write the waveform.
    const size_t width =
        rig_->waves.empty() ? std::max(1U, std::thread::hardware_concurrency()) : 1;
    std::vector<std::promise<void>> outcomes(layers_.size());
    std::atomic<size_t> next = 0;
    std::vector<Background<void>> threads;
    for (size_t thread = 0; thread < std::min(width, layers_.size()); ++thread) {
      threads.emplace_back([&] {
        for (size_t i = next++; i < layers_.size(); i = next++, progress.advance()) {
          try {
            work(i);
            outcomes[i].set_value();
          } catch (...) {
            next = layers_.size();
            outcomes[i].set_exception(std::current_exception());
          }
        }
      });
    }
    for (auto& outcome : outcomes) outcome.get_future().get();
  }

  void replay_on(const Synthesised& cells) {
    progress_.relabel("replay on the synthesised cells");
    uint64_t cycles = 0;
    for (const Measurement& measurement : measurements_) cycles += measurement.timed.cycles;
    Rig replay = *rig_;
    replay.waves.clear();
    replay.simulator =
        build_cell_simulator(cache_, cell_level_sources(cells), design_.top,
                             cycles < kBriefRunCycles ? SimulatorKind::brief : SimulatorKind::fast);
    for_each_layer([&](size_t i) { replay_on_cells(replay, measurements_[i]); });
  }

  void check_clock(const Synthesised& cells) const {
    if (cells.netlist_hash != rig_->netlist.hash)
      tool_failed("the resources are not those of the simulated netlist");
    if (double(cells.clock_ps) <= std::round(design_.clock_ns * 1000)) return;
    const Json& path = cells.detail["critical_path"];
    std::string steps;
    for (const Json& step : path["steps"]) {
      steps += fmt::format("\n  {:>6} ps  {}", step["ps"].get<uint64_t>(),
                           step["through"].get<std::string>());
    }
    reject(
        "the longest path takes {:.3f} ns and misses the clock target of {} ns. It runs from {} to "
        "{}:{}",
        double(cells.clock_ps) / 1000, design_.clock_ns, path["from"].get<std::string>(),
        path["to"].get<std::string>(), steps);
  }

  /// The arguments that name the candidate. One with no folder has some if only its knobs differ.
  [[nodiscard]] std::optional<std::string> candidate_arguments() const {
    std::string arguments = shell_word(design_.name);
    for (const std::string& setting : design_.settings)
      arguments += " --set " + shell_word(setting);
    if (options_.is_on_disk) {
      const fs::path& folder = options_.machine_folder;
      const bool is_own = folder == design_.folder / "machine";
      return is_own ? arguments : arguments + " --candidate " + shell_word(folder.string());
    }
    const Candidate& candidate = rig_->candidate;
    if (candidate.rtl != subtree(design_.control, "rtl") ||
        candidate.encoder != subtree(design_.control, "encoder")) {
      return std::nullopt;
    }
    for (const Knob& knob : read_knobs(design_.control)) {
      for (const auto& [name, value] : candidate.knobs.values) {
        if (name == knob.name && knob.value != value)
          arguments += fmt::format(" --set {}={}", name, value);
      }
    }
    return arguments;
  }

  [[nodiscard]] std::string how_to_repeat() const {
    const std::optional<std::string> arguments = candidate_arguments();
    std::string command = "tandem evaluate " + arguments.value_or("DIR/design");
    for (const Layer& layer : design_.requested)
      command += " --shape " + shell_word(shape_text(layer.workload));
    if (design_.selection == Selection::by_measurement) command += " --select measured";
    if (options_.scope == Scope::accept) command += " --replay";
    return fmt::format(
        "\n{}To repeat it with a waveform: {} --seed {} --waves failure.vcd",
        arguments
            ? ""
            : "Write the changed design to DIR/design, as `tandem export RUN ID -o DIR` does. ",
        command, options_.seed);
  }

  Evaluation measured(const Synthesised& cells) {
    Evaluation evaluation{.log = rig_->netlist.log};
    Json shapes = Json::array();
    uint64_t total = 0;
    for (const Measurement& measurement : measurements_) {
      const Layer& layer = measurement.mapping.layer;
      evaluation.primary.push_back(
          {shape_text(layer.workload), measurement.timed.cycles, layer.count});
      total += measurement.timed.cycles * layer.count;
      for (const auto& [cause, refused] : measurement.mapping.refusals)
        evaluation.obstacles[cause] += refused.count;
      shapes.push_back(to_json(measurement, design_));
      notes_.append_range(notes_on(measurement, design_));
    }
    const Json resources = to_json(cells.resources);
    for (const auto& [name, used] : resources.items()) evaluation.secondary.push_back({name, used});
    evaluation.report = {
        {"status", "measured"},
        {"gates", passed_},
        {"stress", {{"runs", stress_.runs}, {"controls", stress_.controls}}},
        {"select", design_.selection == Selection::by_measurement ? "measured" : "static"},
        {"shapes", std::move(shapes)},
        {"total_cycles", total},
        {"resources", resources},
        {"clock_ns", double(cells.clock_ps) / 1000},
        {"clock_target_ns", design_.clock_ns}};
    evaluation.report.update(cells.detail);
    evaluation.report.update({{"replayed_on_cells", options_.scope == Scope::accept},
                              {"notes", notes_},
                              {"design_hash", rig_->netlist.hash},
                              {"source", options_.machine_folder.string()},
                              {"seed", options_.seed},
                              {"tools", tool_versions()}});
    for (const auto& [name, value] : rig_->candidate.knobs.values)
      evaluation.report["knobs"][name] = value;
    return evaluation;
  }

  const Design& design_;
  const EvaluationOptions& options_;
  Cache cache_;
  Progress progress_{"policy"};
  std::string gate_;
  std::vector<std::string> passed_, notes_;
  std::vector<Layer> layers_;
  std::optional<Rig> rig_;
  std::optional<CacheEntry> reference_;
  StressSummary stress_;
  std::vector<Measurement> measurements_;
  std::optional<Background<Synthesised>> synthesis_;
};

}  // namespace

Rig build_rig(const Design& design, Candidate candidate, const Cache& cache, SimulatorKind kind,
              const std::function<void(const Rig&)>& on_checked) {
  Rig rig{.design = &design, .candidate = std::move(candidate), .cache = cache};
  Background encoder([&] { return build_encoder(cache, rig.candidate); });
  rig.netlist = elaborate(cache, design, rig.candidate);
  Background simulator([&] { return build_simulator(cache, rig.netlist, kind); });
  rig.encoder = encoder.get();
  if (on_checked) on_checked(rig);
  rig.simulator = simulator.get();
  return rig;
}

Evaluation run_gates(const Design& design, const FileTree& machine,
                     const EvaluationOptions& options) {
  return GateRun(design, options).run(machine);
}

Evaluation rejection_at(const std::string& gate, const std::string& reason) {
  return {.rejection = Rejection{gate, reason},
          .report = {{"status", "rejected"}, {"gate", gate}, {"reason", reason}},
          .log = reason};
}

}  // namespace tandem

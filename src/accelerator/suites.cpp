#include "accelerator/suites.h"

#include <random>

#include "accelerator/mapper.h"
#include "accelerator/rejection.h"
#include "runtime/reference_protocol.h"

namespace tandem {
namespace {

constexpr Limits kReferenceLimits{.cpu_seconds = 120,
                                  .memory_bytes = size_t{4} << 30,
                                  .output_bytes = size_t{1} << 30,
                                  .idle_seconds = 30};

/// A flop that must power up as 0 is 0 in half of all random states, so one of them is not enough.
constexpr uint32_t kFurtherPowerUps = 16;

/// The program that a machine itself offers for each workload.
class OwnPrograms {
 public:
  OwnPrograms(const Rig& rig, EncoderSession& encoder) : rig_(rig), encoder_(encoder) {}

  /// Whether there is one. Only a design without hand-written programs can be asked.
  [[nodiscard]] bool has(const Workload& workload) { return !mapping(workload).best.empty(); }

  [[nodiscard]] Trial trial(const std::string& label, const Workload& workload, Fill fill,
                            MemoryTiming timing) {
    if (rig_.design->hand_written) {
      Answer answer = encoder_.hand_written(workload, rig_.layout(workload));
      if (!answer) {
        reject("the encoder refuses its own hand-written program at {}: {}", shape_text(workload),
               encoder_.explain(answer.error()));
      }
      return make_trial(rig_, label + "the hand-written program", workload,
                        std::move(answer->image), fill, timing);
    }
    const EncodedNest& first = first_encodable(mapping(workload));
    return make_trial(rig_, fmt::format("{}nest '{}'", label, first.nest), workload,
                      first.image(workload.relu), fill, timing);
  }

 private:
  const Mapping& mapping(Workload workload) {
    workload.relu = workload.relu && !rig_.design->relu;
    if (!mappings_.contains(workload)) {
      mappings_[workload] = map_layer(*rig_.design, rig_.candidate, encoder_, {workload});
    }
    return mappings_[workload];
  }

  const Rig& rig_;
  EncoderSession& encoder_;
  std::map<Workload, Mapping> mappings_;
};

std::vector<StressCase> reference_cases(const Rig& rig, const CacheEntry& reference) {
  Service process(reference.folder / "reference", kReferenceLimits);
  process.send(wire::Writer()(contract_values(*rig.design, rig.candidate).values,
                              rig.seed_for("reference")));
  try {
    auto cases = process.receive().next<std::vector<StressCase>>();
    if (cases.empty()) tool_failed("the design's reference gave no cases");
    return cases;
  } catch (const Service::Died& death) {
    throw ToolCrash(fmt::format("the design's reference {}", death.what()));
  }
}

class StressSuite {
 public:
  explicit StressSuite(const Rig& rig)
      : rig_(rig),
        encoder_(rig.encoder),
        programs_(rig, encoder_),
        random_(rig.seed_for("memory timing")) {}

  void add(StressCase entry) {
    if (entry.must_refuse) {
      controls_.push_back(std::move(entry));
    } else if (entry.workload && entry.text.empty()) {
      trials_.push_back(programs_.trial(label(), *entry.workload, entry.fill, draw_timing()));
    } else if (entry.workload) {
      trials_.push_back(make_trial(rig_, label() + entry.name, *entry.workload, assemble(entry),
                                   entry.fill, draw_timing()));
    } else {
      trials_.push_back(program_trial(std::move(entry)));
    }
  }

  void add_shape(Workload workload) {
    if (!fits(*rig_.design, rig_.candidate, workload)) return;
    if (!rig_.design->hand_written && !programs_.has(workload)) workload = bare_sums(workload);
    for (const Fill fill : {Fill::full, Fill::corner, Fill::mid, Fill::boundary}) {
      for (const Workload& variant : relu_variants(*rig_.design, workload))
        add({.workload = variant, .fill = fill});
    }
  }

  StressSummary run() {
    for (const auto start : {Prover::Start::random_state, Prover::Start::zero_state}) {
      Prover prover(rig_, encoder_, start);
      for (const Trial& trial : trials_) prover.prove(trial);
    }
    for (uint32_t draw = 0; draw < kFurtherPowerUps && !trials_.empty(); ++draw) {
      const Trial& trial = trials_[random_() % trials_.size()];
      Prover(rig_, encoder_, Prover::Start::random_state, draw + 1).prove(trial);
    }
    for (const StressCase& control : controls_) {
      if (encoder_.assemble(control.text)) {
        reject("the validator accepts a program that it must refuse, {}:\n{}", control.name,
               control.text);
      }
    }
    return {trials_.size(), controls_.size(), notes_};
  }

 private:
  [[nodiscard]] std::string label() const { return fmt::format("run {}, ", trials_.size() + 1); }

  /// A machine may leave what follows the sum to the host, but must still compute the sum.
  Workload bare_sums(const Workload& workload) {
    Workload bare = workload;
    bare.result = Result::int32;
    bare.bias = bare.relu = bare.c_unsigned = false;
    try {
      if (!programs_.has(bare)) return workload;
    } catch (const InputError&) {
      return workload;  // the mapspace has no bare sums
    }
    notes_.push_back(
        fmt::format("stress shape '{}' was run only as far as its sums", shape_text(workload)));
    return bare;
  }

  /// A third of the runs have no latency, and a third no stalls: some faults need full speed.
  MemoryTiming draw_timing() {
    const auto draw = [&](uint32_t most) {
      return random_() % 3 == 0 ? 0 : uint32_t(random_() % (most + 1));
    };
    MemoryTiming timing{draw(rig_.design->stress_memory.latency),
                        draw(rig_.design->stress_memory.stall_percent), random_()};
    timing.ready_follows_valid = timing.stall_percent != 0 && random_() % 4 == 0;
    return timing;
  }

  std::vector<uint8_t> assemble(const StressCase& entry) {
    Answer answer = encoder_.assemble(entry.text);
    if (!answer) {
      reject("the encoder refuses {}, which is legal at these knob values: {}\n{}", entry.name,
             encoder_.explain(answer.error()), entry.text);
    }
    return std::move(answer->image);
  }

  Trial program_trial(StressCase entry) {
    if (entry.expected_c.size() != entry.c.size() || entry.c.empty()) {
      tool_failed("the reference's case '{}' has images of C that differ in size", entry.name);
    }
    const int64_t pitch =
        rig_.design->row_pitch.empty() ? std::ssize(entry.c) : rig_.layout({}).c_pitch;
    const Workload whole_c =
        Workload::gemm(int32_t(std::ssize(entry.c) / pitch), 1, int32_t(pitch));
    const MemoryTiming timing = draw_timing();
    const uint64_t limit =
        cycle_limit(*rig_.design, entry.a.size() + entry.b.size() + entry.c.size(), timing);
    return {label() + entry.name,
            {assemble(entry), std::move(entry.a), std::move(entry.b), std::move(entry.c), timing,
             limit},
            std::move(entry.expected_c),
            whole_c,
            {.c_pitch = pitch}};
  }

  const Rig& rig_;
  EncoderSession encoder_;
  OwnPrograms programs_;
  std::mt19937_64 random_;
  std::vector<Trial> trials_;
  std::vector<StressCase> controls_;
  std::vector<std::string> notes_;
};

}  // namespace

std::optional<CacheEntry> build_reference(const Cache& cache, const Design& design) {
  if (design.reference.empty()) return std::nullopt;
  try {
    return build_service(cache, "reference", design.reference, design.folder / "reference");
  } catch (const Rejected& error) {
    bad_input("the design's reference does not build: {}", error.what());
  }
}

void run_bench(const Rig& rig) {
  EncoderSession encoder(rig.encoder);
  OwnPrograms programs(rig, encoder);
  Prover prover(rig, encoder, Prover::Start::random_state);
  for (const Layer& layer : rig.design->report) {
    if (!fits(*rig.design, rig.candidate, layer.workload)) continue;
    prover.prove(programs.trial("", layer.workload, Fill::small, rig.measured_timing()));
  }
}

StressSummary run_stress(const Rig& rig, const std::optional<CacheEntry>& reference) {
  StressSuite suite(rig);
  if (reference) {
    for (StressCase& entry : reference_cases(rig, *reference)) suite.add(std::move(entry));
  }
  const bool only_reported = !reference && rig.design->stress.empty();
  for (const Layer& layer : only_reported ? rig.design->report : rig.design->stress)
    suite.add_shape(layer.workload);
  return suite.run();
}

}  // namespace tandem

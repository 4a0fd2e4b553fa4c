#include "accelerator/measure.h"

#include <algorithm>
#include <set>

#include "accelerator/rejection.h"
#include "core/text.h"

namespace tandem {
namespace {

constexpr size_t kNestsKept = 4096;
/// In the baseline mapspace, so many are proved whatever they cost.
constexpr size_t kAlwaysProved = 48;
constexpr std::array kAllFills{Fill::full, Fill::mid, Fill::small, Fill::corner, Fill::boundary};

Trial nest_trial(const Rig& rig, const EncodedNest& nest, const Workload& workload, Fill fill) {
  return make_trial(rig, fmt::format("nest '{}'", nest.nest), workload, nest.image(workload.relu),
                    fill, rig.measured_timing());
}

std::string timed_name(const Measurement& measurement) {
  return fmt::format("the timed run of nest '{}'", measurement.chosen_nest().nest);
}

Trial timed_trial(const Rig& rig, const Measurement& measurement) {
  const Workload& workload = measurement.mapping.layer.workload;
  return make_trial(rig, timed_name(measurement), workload,
                    measurement.chosen_nest().image(workload.relu), Fill::full,
                    rig.measured_timing());
}

std::string first_difference(EncoderSession& encoder, const std::vector<uint8_t>& actual,
                             const std::vector<uint8_t>& wanted) {
  const auto word = (std::ranges::mismatch(actual, wanted).in1 - actual.begin()) / 8;
  const std::string actual_text = encoder.listing(actual);
  const std::string wanted_text = encoder.listing(wanted);
  const auto actual_lines = split(actual_text, '\n');
  const auto wanted_lines = split(wanted_text, '\n');
  const auto [one, other] = std::ranges::mismatch(actual_lines, wanted_lines);
  if (one == actual_lines.end() && other == wanted_lines.end())
    return fmt::format("word {} differs", word);
  return fmt::format(
      "word {} differs; instruction {} is '{}' where the hand-written program has '{}'", word,
      one - actual_lines.begin(), one == actual_lines.end() ? "" : excerpt(trim(*one), 300),
      other == wanted_lines.end() ? "" : excerpt(trim(*other), 300));
}

void check_canonical(const Rig& rig, EncoderSession& encoder, const Workload& workload) {
  const auto mapspace = mapspace_for(*rig.design, workload, encoder.tile());
  const std::optional<Nest> nest = mapspace->canonical();
  if (!rig.design->hand_written || !nest) return;
  const Layout layout = rig.layout(workload);
  for (const Workload& variant : relu_variants(*rig.design, workload)) {
    const Answer wanted = encoder.hand_written(variant, layout);
    if (!wanted) continue;
    const std::string name =
        fmt::format("the canonical nest '{}' at {}", mapspace->name(*nest), shape_text(variant));
    std::vector<uint8_t> image;
    encoder.encode(variant, layout, variant.relu, {*nest},
                   [&](size_t, const AnswerView&, const AnswerView& answer) {
                     if (!answer.encoded)
                       reject("{} is refused: {}", name, encoder.explain(answer.refusal()));
                     image = answer.program().image;
                   });
    if (image != wanted->image) {
      reject("{} must re-emit the hand-written program, but {}", name,
             first_difference(encoder, image, wanted->image));
    }
  }
}

/// The `measured` rule: the fastest of the nests that the budget reaches, in the static order.
void choose_fastest(const Rig& rig, EncoderSession& encoder, Measurement& measurement) {
  const Workload& workload = measurement.mapping.layer.workload;
  Prover prover(rig, encoder, Prover::Start::zero_state);
  std::set<std::vector<uint8_t>> simulated;
  uint64_t spent = 0;
  uint64_t fastest = UINT64_MAX;
  for (const EncodedNest& nest : measurement.mapping.best) {
    if (simulated.insert(nest.image(workload.relu)).second) {
      if (spent > rig.design->select_cycles) return;
      const uint64_t cycles = prover.prove(nest_trial(rig, nest, workload, Fill::full)).cycles;
      spent += cycles;
      if (cycles < fastest) measurement.chosen = measurement.compared;
      fastest = std::min(fastest, cycles);
    }
    ++measurement.compared;
  }
}

class NestProofs {
 public:
  NestProofs(const Rig& rig, EncoderSession& encoder, Measurement& measurement)
      : rig_(rig),
        measurement_(measurement),
        variants_(relu_variants(*rig.design, measurement.mapping.layer.workload)),
        at_least_(rig.design->mapspace == "baseline" ? kAlwaysProved : 1),
        prover_(rig, encoder, Prover::Start::random_state) {}

  void run() {
    prove_chosen();
    for (const EncodedNest& nest : measurement_.mapping.best) {
      const bool fresh = !proved_.contains({nest.plain, nest.rectified});
      if (fresh && over_budget() && position_ >= at_least_) continue;
      // Full-range sums nearly all saturate, so mid operands are what shows a wrong sum.
      if (fresh) prove(nest, std::span(kAllFills).first(2));
      ++position_;
    }
    measurement_.proved = position_;
  }

 private:
  [[nodiscard]] bool over_budget() const { return spent_ > rig_.design->proof_cycles; }

  void prove(const EncodedNest& nest, std::span<const Fill> fills) {
    for (const Fill fill : fills) {
      for (const Workload& variant : variants_)
        spent_ += prover_.prove(nest_trial(rig_, nest, variant, fill)).cycles;
    }
    proved_.emplace(nest.plain, nest.rectified);
  }

  void prove_chosen() {
    for (const Fill fill : {Fill::mid, Fill::full, Fill::small, Fill::corner, Fill::boundary}) {
      if (fill != Fill::mid && over_budget() && at_least_ == 1) {
        measurement_.thorough = false;
        return;
      }
      prove(measurement_.chosen_nest(), std::span(&fill, 1));
    }
  }

  const Rig& rig_;
  Measurement& measurement_;
  std::vector<Workload> variants_;
  size_t at_least_;
  Prover prover_;
  std::set<std::pair<std::vector<uint8_t>, std::vector<uint8_t>>> proved_;
  size_t position_ = 0;
  uint64_t spent_ = 0;
};

/// No machine with this tile and these ports can be faster: the array or a port is the limit.
uint64_t floor_cycles(const Workload& workload, Tile tile, PortBytes ports) {
  const auto tiles = [](int64_t extent, int64_t side) { return (extent + side - 1) / side; };
  const Layout layout = make_layout(workload, ports);
  return uint64_t(
      std::max({workload.m() * workload.groups * workload.taps() * tiles(workload.k, tile.k) *
                    tiles(workload.n, tile.n),
                layout.a_bytes / ports.a, layout.b_bytes / ports.b, layout.c_bytes / ports.c}));
}

Json to_json(const Activity& activity) {
  Json object{{"array", {{"busy", activity.busy[0]}}}};
  Json timeline{{"bucket_cycles", activity.bucket_cycles}};
  for (size_t lane = 0; lane < kActivityLanes.size(); ++lane) {
    if (lane != 0)
      object[kActivityLanes[lane]] = {{"busy", activity.busy[lane]},
                                      {"waiting", activity.waiting[lane]}};
    Json& busy = timeline[kActivityLanes[lane]];
    for (const LaneCycles& bucket : activity.timeline) busy.push_back(bucket[lane]);
  }
  object["timeline"] = std::move(timeline);
  return object;
}

}  // namespace

Measurement prove_mapspace(const Rig& rig, const Layer& layer) {
  EncoderSession encoder(rig.encoder);
  Measurement measurement{.tile = encoder.tile()};
  check_canonical(rig, encoder, layer.workload);
  measurement.mapping = map_layer(*rig.design, rig.candidate, encoder, layer, {.keep = kNestsKept});
  (void)first_encodable(measurement.mapping);
  if (rig.design->selection == Selection::by_measurement) choose_fastest(rig, encoder, measurement);
  NestProofs(rig, encoder, measurement).run();
  return measurement;
}

void time_programs(const Rig& rig, Measurement& measurement) {
  EncoderSession encoder(rig.encoder);
  const Workload& workload = measurement.mapping.layer.workload;
  const auto time = [&](const std::string& name, const std::vector<uint8_t>& image) {
    const auto first_run = [&](Fill fill) {
      return Prover(rig, encoder, Prover::Start::zero_state)
          .prove(make_trial(rig, name, workload, image, fill, rig.measured_timing()));
    };
    // A machine can tell its first run from the zero state, and full operands hide a rough sum.
    if (measurement.thorough) first_run(Fill::mid);
    return first_run(Fill::full);
  };
  measurement.timed = time(timed_name(measurement), measurement.chosen_nest().image(workload.relu));
  measurement.timed.c = {};
  if (!rig.design->hand_written) return;
  if (const Answer own = encoder.hand_written(workload, rig.layout(workload))) {
    measurement.hand_written_cycles = time("the hand-written program", own->image).cycles;
  }
}

void write_timed_waves(const Rig& rig, const Measurement& measurement) {
  EncoderSession encoder(rig.encoder);
  Prover prover(rig, encoder, Prover::Start::zero_state);
  prover.prove(timed_trial(rig, measurement));
  prover.write_waves();
}

void replay_on_cells(const Rig& cells, const Measurement& measurement) {
  EncoderSession encoder(cells.encoder);
  Trial trial = timed_trial(cells, measurement);
  trial.name += ", replayed on the synthesised cells";
  trial.request.cycle_limit = 2 * measurement.timed.cycles;
  const uint64_t cycles = Prover(cells, encoder, Prover::Start::zero_state).prove(trial).cycles;
  if (cycles != measurement.timed.cycles) {
    reject("{}: it took {} cycles, but {} before synthesis", trial.name, cycles,
           measurement.timed.cycles);
  }
}

Json to_json(const Measurement& measurement, const Design& design) {
  const Workload& workload = measurement.mapping.layer.workload;
  Json object = to_json(measurement.mapping, &measurement.chosen_nest());
  object["cycles"] = measurement.timed.cycles;
  object["hand_written_cycles"] =
      measurement.hand_written_cycles ? Json(*measurement.hand_written_cycles) : Json();
  object["floor_cycles"] = floor_cycles(workload, measurement.tile, design.ports);
  object["utilisation"] = utilisation(workload, measurement.tile, measurement.timed.cycles);
  object["proved"] = measurement.proved;
  object["unchecked"] = measurement.mapping.encodable - measurement.proved;
  if (design.selection == Selection::by_measurement) {
    object["partial"] = measurement.compared < measurement.mapping.encodable;
  }
  object["activity"] = to_json(measurement.timed.activity);
  return object;
}

std::vector<std::string> notes_on(const Measurement& measurement, const Design& design) {
  const Mapping& mapping = measurement.mapping;
  const std::string shape = shape_text(mapping.layer.workload);
  const std::string encodable = with_commas(mapping.encodable);
  std::vector<std::string> notes;
  if (mapping.distinct_programs < mapping.encodable) {
    notes.push_back(fmt::format("{}: duplicate programs; {} encodable nests give {} distinct ones",
                                shape, encodable, with_commas(mapping.distinct_programs)));
  }
  if (measurement.proved < mapping.encodable) {
    notes.push_back(fmt::format(
        "{}: the budget allowed proving the best {} of {} nests; the rest are unchecked", shape,
        with_commas(measurement.proved), encodable));
  }
  if (!measurement.thorough)
    notes.push_back(shape + ": the budget did not allow every kind of operand for the chosen nest");
  if (design.selection == Selection::by_measurement && measurement.compared < mapping.encodable) {
    notes.push_back(fmt::format("{}: the choice is partial, among the first {} of {} nests", shape,
                                with_commas(measurement.compared), encodable));
  }
  return notes;
}

}  // namespace tandem

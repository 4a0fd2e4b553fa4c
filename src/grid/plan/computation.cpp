#include "grid/plan/computation.h"

#include "core/hash.h"
#include "grid/format.h"
#include "grid/plan/file.h"
#include "grid/plan/lower.h"
#include "grid/plan/trace.h"

namespace tandem::grid::plan {
namespace {

/// A phase is listed if it has this share of the energy or of the time.
constexpr Uint128 kListedShare = 200;

LoopShare share_of(const Phase& phase, size_t index, const Cost& cost) {
  LoopShare share{.path = Position{.path = {index}}.name(), .count = 1, .cost = cost};
  if (const auto* tape = phase.as<Tape>()) share.variable = name_of(tape->op);
  if (phase.as<Compute>()) share.variable = "compute";
  if (phase.as<Exchange>()) share.variable = "exchange";
  if (const auto* repeat = phase.as<Repeat>()) {
    share.variable = "loop";
    share.count = repeat->count;
  }
  return share;
}

class PlanComputation final : public Computation {
 public:
  PlanComputation(Plan plan, Score score) : plan_(std::move(plan)), score_(std::move(score)) {}

  [[nodiscard]] std::uint64_t input_words() const override { return tape_words(plan_, Op::recv); }
  [[nodiscard]] std::uint64_t output_words() const override { return tape_words(plan_, Op::send); }
  [[nodiscard]] Score score() const override { return score_; }

  /// Both are of the text that Tandem would write, so white space and key order do not matter.
  [[nodiscard]] Json hashes() const override {
    Plan places{.words = plan_.words};
    for (const Phase& phase : plan_.body) {
      if (phase.as<Place>()) places.body.push_back(phase);
    }
    return {{"program_sha256", sha256(plan_json(plan_))},
            {"placement_sha256", sha256(plan_json(places))}};
  }

  [[nodiscard]] Runner runner() const override {
    return std::bind_front(&Executable::run, Executable(lower(plan_)));
  }

  void trace(Uint128 first, const TraceSink& sink) const override {
    trace_plan(plan_, first, sink);
  }

  [[nodiscard]] std::optional<std::string> benchmark_objection() const override {
    return "it reads only serialized programs, and this is a parallel plan";
  }

 private:
  Plan plan_;
  Score score_;
};

template <typename Read>
Scored naming(const Document& document, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    bad_input("{}: {}", document.name(), error.what());
  }
}

Scored read_plan(const Document& document) {
  return naming(document, [&] {
    Plan plan = parse_plan(document.text());
    Score score = as_score(plan, score_plan(plan));
    return Scored{std::move(plan), std::move(score)};
  });
}

}  // namespace

Score as_score(const Plan& plan, const PlanScore& score) {
  Score result{.cost = score.total, .instructions = score.instructions, .tape = score.tape};
  result.regions = {
      {.name = "compute", .accesses = score.compute_accesses, .cost = score.compute},
      {.name = "exchange", .accesses = score.exchange_accesses, .cost = score.exchange}};
  for (size_t index = 0; index < score.phases.size(); ++index) {
    const Cost scaled = score.phases[index] * kListedShare;
    if (scaled.energy_fj > score.total.energy_fj || scaled.cycles > score.total.cycles) {
      result.loops.push_back(share_of(plan.body[index], index, score.phases[index]));
    }
  }
  for (const auto& [tile, energy_fj] : score.tile_energy) result.tiles.push_back({tile, energy_fj});
  result.details = {{"format", kPlanFormat},
                    {"input_tape_words", score.input_words},
                    {"output_tape_words", score.output_words},
                    {"memory_tiles", score.tile_energy.size()},
                    {"compute_processors", score.processors},
                    {"configuration", parse_json(plan.metadata, "metadata")}};
  return result;
}

std::unique_ptr<Computation> plan_computation(Plan plan) {
  Score score = as_score(plan, score_plan(plan));
  return std::make_unique<PlanComputation>(std::move(plan), std::move(score));
}

std::unique_ptr<Computation> plan_computation(const Document& document) {
  auto [plan, score] = read_plan(document);
  return std::make_unique<PlanComputation>(std::get<Plan>(std::move(plan)), std::move(score));
}

Scored read_scored(const Document& document) {
  if (is_plan(document.text())) return read_plan(document);
  Program program = read_program(document);
  return naming(document, [&] {
    Score score = score_program(program);
    return Scored{std::move(program), std::move(score)};
  });
}

void write_runnable(const fs::path& path, const Runnable& runnable) {
  const auto* plan = std::get_if<Plan>(&runnable);
  write_document(path, plan ? plan_json(*plan) : program_json(std::get<Program>(runnable)));
}

}  // namespace tandem::grid::plan

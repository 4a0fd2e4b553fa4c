#include "accelerator/machine.h"

#include <mutex>

#include "accelerator/gates.h"
#include "accelerator/mapper.h"
#include "accelerator/rejection.h"
#include "accelerator/source_policy.h"

namespace tandem {

struct Machine::State {
  explicit State(const TargetSpec& spec) : design(read_design(spec)) {
    Candidate candidate = admit(design, design.control, design.folder / "machine");
    (void)check_sources(design, candidate);
    rig = build_rig(design, std::move(candidate), Cache(), SimulatorKind::fast);
  }

  /// Throws Rejected or InputError if there is no program.
  const EncodedNest& program(const Workload& workload) {
    const std::scoped_lock lock(mutex);
    if (!mappings.contains(workload)) {
      EncoderSession encoder(rig.encoder);
      check_runnable(design, rig.candidate, encoder.tile(), workload);
      mappings[workload] = map_layer(design, rig.candidate, encoder, {workload});
    }
    return first_encodable(mappings[workload]);
  }

  Design design;
  Rig rig;
  std::mutex mutex;
  std::map<Workload, Mapping> mappings;
};

Machine::Machine(const TargetSpec& spec) : state_(std::make_unique<State>(spec)) {}
Machine::~Machine() = default;

std::optional<std::string> Machine::refusal(const Workload& workload) const {
  try {
    (void)state_->program(workload);
    return std::nullopt;
  } catch (const InputError& unmappable) {
    return unmappable.what();
  } catch (const Rejected& refused) {
    return refused.what();
  }
}

Execution Machine::run(const Workload& workload, const Operands& operands) const {
  const Rig& rig = state_->rig;
  const EncodedNest& nest = state_->program(workload);
  const Trial trial =
      make_trial(rig, fmt::format("nest '{}' at {}", nest.nest, shape_text(workload)), workload,
                 nest.image(workload.relu), operands, rig.measured_timing());
  EncoderSession encoder(rig.encoder);
  const RunReply reply = Prover(rig, encoder, Prover::Start::zero_state).prove(trial);
  return {result_in(reply.c, workload, trial.layout), reply.cycles,
          utilisation(workload, encoder.tile(), reply.cycles), nest.nest};
}

}  // namespace tandem

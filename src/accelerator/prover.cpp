#include "accelerator/prover.h"

#include <xxhash.h>

#include "accelerator/rejection.h"
#include "core/text.h"

namespace tandem {
namespace {

constexpr std::array kFillNames{"full", "mid", "small", "corner", "boundary"};

uint64_t mix(uint64_t seed, const void* data, size_t size) {
  return XXH3_64bits_withSeed(data, size, seed);
}

}  // namespace

uint64_t Rig::seed_for(std::string_view purpose) const {
  return mix(seed, purpose.data(), purpose.size());
}

MemoryTiming Rig::measured_timing() const {
  return {design->memory.latency, design->memory.stall_percent, seed_for("stalls")};
}

uint64_t cycle_limit(const Design& design, uint64_t work, MemoryTiming timing) {
  // Enough for a machine with one multiplier that waits out every access.
  const double patient = 100'000 + 4.0 * double(work) * (4 + timing.latency);
  return uint64_t(
      std::min(patient * 100 / (100 - timing.stall_percent), double(design.run_cycles)));
}

Trial make_trial(const Rig& rig, std::string name, const Workload& workload,
                 std::vector<uint8_t> program, const Operands& operands, MemoryTiming timing) {
  const Layout layout = rig.layout(workload);
  Memories memories = lay_out(workload, layout, operands, rig.seed_for(rig.netlist.hash + name));
  auto expected = with_result(memories.c, workload, layout, golden_result(workload, operands));
  const auto work =
      uint64_t(workload.multiplies() + layout.a_bytes + layout.b_bytes + layout.c_bytes);
  return {std::move(name),
          {std::move(program), std::move(memories.a), std::move(memories.b), std::move(memories.c),
           timing, cycle_limit(*rig.design, work, timing)},
          std::move(expected),
          workload,
          layout};
}

Trial make_trial(const Rig& rig, const std::string& name, const Workload& workload,
                 std::vector<uint8_t> program, Fill fill, MemoryTiming timing) {
  std::string full_name = fmt::format("{} at {}, on {} operands", name, shape_text(workload),
                                      kFillNames.at(size_t(fill)));
  const uint64_t seed =
      mix(rig.seed_for(rig.netlist.hash + full_name), program.data(), program.size());
  return make_trial(rig, std::move(full_name), workload, std::move(program),
                    make_operands(workload, fill, seed), timing);
}

Prover::Prover(const Rig& rig, EncoderSession& encoder, Start start, uint32_t draw)
    : rig_(rig),
      encoder_(encoder),
      power_up_{start == Start::zero_state
                    ? 0
                    : uint32_t(rig.seed_for(fmt::format("state {}", draw)) % 1'000'000'000) + 1},
      simulation_(rig.simulator, power_up_) {}

RunReply Prover::prove(const Trial& trial) {
  if (!rig_.waves.empty()) history_.push_back(trial.request);
  RunReply reply = simulation_.run(trial.request);
  if (reply.fault.empty() && reply.c == trial.expected_c) return reply;

  if (reply.fault.contains("cycle limit") && trial.request.cycle_limit == rig_.design->run_cycles) {
    reply.fault +=
        ", the budget for one run, so it is not measured. If the machine is only slow, raise "
        "run_cycles in design.toml";
  }
  if (!rig_.waves.empty()) write_waves();
  const MemoryTiming& timing = trial.request.timing;
  const std::string listing = excerpt(trim(encoder_.listing(trial.request.program)), 2500);
  reject(
      "{}: {}\nThe machine powered up in {} state; memory latency was {}, with {}% stalls{}.{}{}",
      trial.name,
      reply.fault.empty() ? "wrong result: " + first_mismatch(reply.c, trial.expected_c,
                                                              trial.workload, trial.layout)
                          : reply.fault,
      power_up_.state_seed == 0 ? "the zero" : "a random", timing.latency, timing.stall_percent,
      timing.ready_follows_valid ? " and ready only after valid" : "",
      listing.empty() ? "" : " The program:\n", listing);
}

void Prover::write_waves() const {
  const ScratchFolder scratch;
  Simulation replay(build_simulator(rig_.cache, rig_.netlist, SimulatorKind::traced), power_up_,
                    scratch.path());
  for (const RunRequest& earlier : std::span(history_).first(history_.size() - 1))
    (void)replay.run(earlier);
  RunRequest last = history_.back();
  last.waves = scratch.path() / "waves.vcd";
  (void)replay.run(last);
  write_file(rig_.waves, read_file(last.waves, SIZE_MAX));
}

}  // namespace tandem

// The main program of every simulator. It clocks the machine and reports what happened; Tandem
// judges the result in its own process.
#include <verilated.h>
#include <verilated_vcd_c.h>

#include "runtime/axi_memory.h"
#include "runtime/serve.h"

namespace tandem {
namespace {

constexpr int kResetCycles = 8;
/// Watched before each start and after each done, for work outside the counted cycles.
constexpr int kQuietCycles = 16;
constexpr size_t kProgramSlackBytes = 4096;
constexpr size_t kMaxBuckets = 128;

using Lanes = std::array<bool, kActivityLanes.size()>;

void record(Activity& activity, uint64_t cycle, const Lanes& busy, const Lanes& pending) {
  auto& timeline = activity.timeline;
  if (cycle == timeline.size() * activity.bucket_cycles) {
    if (timeline.size() == kMaxBuckets) {
      for (size_t i = 0; i < kMaxBuckets / 2; ++i) {
        for (size_t lane = 0; lane < busy.size(); ++lane) {
          timeline[i][lane] = timeline[2 * i][lane] + timeline[2 * i + 1][lane];
        }
      }
      timeline.resize(kMaxBuckets / 2);
      activity.bucket_cycles *= 2;
    }
    timeline.emplace_back();
  }
  for (size_t lane = 0; lane < busy.size(); ++lane) {
    timeline.back()[lane] += uint64_t(busy[lane]);
    activity.busy[lane] += uint64_t(busy[lane]);
    activity.waiting[lane] += uint64_t(pending[lane] && !busy[lane]);
  }
}

std::vector<uint8_t> with_slack(std::vector<uint8_t> program) {
  program.resize((program.size() / kProgramSlackBytes + 2) * kProgramSlackBytes);
  return program;
}

/// The four ports during one run.
struct Ports {
  Ports(const Device& device, RunRequest& run)
      : clock(run.timing),
        program(device.program, with_slack(std::move(run.program))),
        a(device.a, std::move(run.a)),
        b(device.b, std::move(run.b)),
        c(device.c, std::move(run.c)) {}

  void drive() {
    for (ReadPort* port : {&program, &a, &b}) port->drive(clock);
    c.drive(clock);
  }

  [[nodiscard]] Lanes pending() const {
    return {false, program.pending(), a.pending(), b.pending(), c.pending()};
  }

  void require_quiet(const char* when) const {
    const Lanes active = pending();
    for (size_t lane = 0; lane < active.size(); ++lane) {
      if (active[lane])
        throw PortViolation(std::string("port ") + kActivityLanes[lane] + " is active " + when);
    }
  }

  MemoryClock clock;
  ReadPort program, a, b;
  WritePort c;
};

class Testbench {
 public:
  explicit Testbench(PowerUp power_up) {
    context_.threads(1);
    context_.traceEverOn(true);
    context_.randReset(power_up.state_seed == 0 ? 0 : 2);
    context_.randSeed(int(power_up.state_seed % INT32_MAX));
    device_ = make_device(context_, waves_);
    RunRequest nothing;
    Ports(device_, nothing).drive();
    *device_.start = 0;
    *device_.reset_n = 0;
    for (int cycle = 0; cycle < kResetCycles; ++cycle) {
      set_clock(0);
      set_clock(1);
    }
    *device_.reset_n = 1;
  }

  RunReply run(RunRequest request) {
    if (!request.waves.empty()) waves_.open(request.waves.c_str());
    Ports ports(device_, request);
    RunReply reply;
    try {
      stay_quiet(ports, "before start");
      run_to_done(ports, request.cycle_limit, reply);
      if (reply.fault.empty()) stay_quiet(ports, "after done");
    } catch (const PortViolation& violation) {
      reply.fault =
          "port violation at cycle " + std::to_string(reply.cycles) + ": " + violation.what();
    }
    reply.c = ports.c.memory();
    waves_.close();
    return reply;
  }

 private:
  void set_clock(uint8_t level) {
    *device_.clock = level;
    device_.settle();
    if (waves_.isOpen()) waves_.dump(half_cycles_++);
  }

  void stay_quiet(Ports& ports, const char* when) {
    for (int cycle = 0; cycle < kQuietCycles; ++cycle) {
      ports.drive();
      set_clock(0);
      ports.require_quiet(when);
      set_clock(1);
    }
  }

  void run_to_done(Ports& ports, uint64_t cycle_limit, RunReply& reply) {
    for (uint64_t& cycle = reply.cycles; cycle <= cycle_limit; ports.clock.cycle = ++cycle) {
      *device_.start = uint8_t(cycle == 0);
      ports.drive();
      set_clock(0);
      if (cycle != 0 && *device_.done != 0) {
        ports.require_quiet("at done");
        set_clock(1);
        return;
      }
      const MemoryClock& clock = ports.clock;
      const Lanes busy{*device_.busy != 0, ports.program.sample(clock), ports.a.sample(clock),
                       ports.b.sample(clock), ports.c.sample(clock)};
      record(reply.activity, cycle, busy, ports.pending());
      set_clock(1);
    }
    reply.fault = "it did not finish within the cycle limit of " + std::to_string(cycle_limit);
  }

  VerilatedContext context_;
  VerilatedVcdC waves_;
  Device device_{};
  uint64_t half_cycles_ = 0;
};

}  // namespace
}  // namespace tandem

int main() {
  using namespace tandem;
  return serve_on_stdio([](std::FILE* replies) {
    Testbench testbench(wire::read_request().value().next<PowerUp>());
    while (auto request = wire::read_request()) {
      wire::write_reply(wire::Writer()(testbench.run(request->next<RunRequest>())), replies);
    }
  });
}

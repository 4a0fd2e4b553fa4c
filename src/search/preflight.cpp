#include "search/preflight.h"

#include <fmt/ranges.h>

#include "core/error.h"
#include "core/installation.h"
#include "core/progress.h"
#include "core/sandbox.h"
#include "search/agents/turn.h"
#include "search/cluster/cluster.h"
#include "search/standings.h"

namespace tandem::search {
namespace {

struct ControlRejected : std::runtime_error {
  using std::runtime_error::runtime_error;
};

Check attempt(const std::string& name, const std::function<std::string()>& trial) {
  using enum Check::Result;
  const Progress progress("checking the " + name);
  try {
    return {.name = name, .detail = trial()};
  } catch (const ControlRejected& error) {
    return {.name = name, .result = rejected, .detail = error.what()};
  } catch (const InputError& error) {
    return {.name = name, .result = bad_input, .detail = error.what()};
  } catch (const ToolError& error) {
    return {.name = name, .result = tool_failed, .detail = error.what()};
  }
}

std::string check_tools() {
  for (const char* name : {"g++", "yosys", "verilator_bin", "git"}) std::ignore = tool(name);
  std::vector<std::string> versions;
  for (const auto& [name, version] : tool_versions()) {
    versions.push_back(fmt::format("{} {}", name, version));
  }
  return fmt::to_string(fmt::join(versions, ", "));
}

std::string check_budget(const SwarmPlan& plan, const fs::path& folder) {
  std::optional<RunStore> store;
  if (RunStore::exists(folder)) store.emplace(folder);
  const Database* own = store ? &store->database() : nullptr;
  const Database shared = open_shared_ledger();
  std::string amounts =
      fmt::format("${:.2f} of ${:.2f} is spent", store ? spent_usd(*own) : 0, plan.budget.run_usd);
  if (const auto& total = plan.budget.total_usd) {
    amounts += fmt::format(" (in all runs, ${:.2f} of ${:.2f})", spent_usd(shared), *total);
  }
  const auto reservation = next_reservation_usd(own, shared, plan.budget);
  if (!reservation) bad_input("{}, which leaves too little for a call", amounts);
  amounts += fmt::format(", and a call reserves ${:.2f}", *reservation);
  return amounts + (plan.agent.name == "codex" && !plan.agent.price
                        ? "; without --prices, every call of codex is charged that much"
                        : "");
}

std::string check_control(const Evaluation& control, const Target& target) {
  if (const auto& rejection = control.rejection) {
    throw ControlRejected(fmt::format("rejected at {}: {}", rejection->gate, rejection->reason));
  }
  return fmt::format("{} {}", with_commas(score_of(control)->total), target.primary_unit());
}

}  // namespace

std::vector<Check> preflight(const TargetSpec& spec, const Target& target,
                             const SearchOptions& options) {
  std::ignore = parse_limits(options.limits, target.secondary_names());
  const std::optional<SwarmPlan> swarm = plan_swarm(options);
  const fs::path folder =
      options.out.empty() ? default_run_folder(spec, target, options.seed) : options.out;
  const RunInfo info = describe_run(folder, spec, target, options.seed);
  std::vector<Check> checks;
  const auto check = [&](const char* name, const std::function<std::string()>& trial) {
    checks.push_back(attempt(name, trial));
  };
  check("tools", check_tools);
  check("sandbox", [&] {
    if (swarm) require_sandbox("an agent");
    return sandbox_problem() ? "none; the knob search runs without" : "bubblewrap works";
  });
  std::optional<Cluster> cluster;
  if (!options.ray.empty()) {
    check("cluster", [&] {
      cluster.emplace(options.ray);
      if (swarm) cluster->check_agent(swarm->agent);
      return swarm ? "connected, and a node can run the agent" : "connected";
    });
  } else if (swarm) {
    check("agent", [&] { return agent_version(swarm->agent); });
    check("credentials", [&] {
      check_credentials(swarm->agent);
      return swarm->agent.name.empty() ? "the command's own affair" : "present, not tried";
    });
  }
  if (swarm) check("budget", [&] { return check_budget(*swarm, folder); });
  check("run", [&] {
    if (!RunStore::exists(folder)) return folder.string() + " will be started";
    RunStore(folder).require_room_for(spec, info);
    return folder.string() + " will be resumed";
  });
  check("control", [&] {
    const FileTree machine = subtree(spec.files, kMachineFolder);
    return check_control(cluster ? cluster->evaluate(spec, info.seed, machine)
                                 : evaluate_here(spec, target, info.seed, machine),
                         target);
  });
  return checks;
}

}  // namespace tandem::search

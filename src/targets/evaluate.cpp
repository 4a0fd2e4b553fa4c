#include "targets/evaluate.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "search/documentation.h"
#include "search/objective.h"

namespace tandem {
namespace {

/// The design as it is on disk, but for settings of pinned knobs, which both machines must share.
Evaluation measure_control(TargetChoice choice, const std::vector<Knob>& free_knobs,
                           EvaluationOptions options) {
  std::erase_if(choice.settings, [&](const std::string& setting) {
    const std::string name = lower_case(trim(split(setting, '=').front()));
    return std::ranges::contains(free_knobs, name,
                                 [](const Knob& knob) { return lower_case(knob.name); });
  });
  const TargetSpec spec = load_spec(choice);
  const MachineFiles machine = load_machine(choice, spec, "");
  options.machine_folder = machine.folder;
  Evaluation control = open_target(spec)->evaluate(machine.files, options);
  if (control.rejection) {
    bad_input("there is nothing to compare with: the design's own machine is rejected at {}: {}",
              control.rejection->gate, control.rejection->reason);
  }
  return control;
}

}  // namespace

Json evaluate_design(const TargetChoice& choice, const EvaluateRequest& request) {
  TargetSpec spec = load_spec(choice);
  if (!request.waves.empty()) spec.options["waves"] = request.waves.string();
  const std::unique_ptr<Target> target = open_target(spec);
  MachineFiles machine;
  try {
    machine = load_machine(choice, spec, request.candidate);
  } catch (const InputError& refused) {
    if (!fs::is_directory(request.candidate)) throw;
    return {{"status", "rejected"}, {"gate", "policy"}, {"reason", refused.what()}};
  }
  const EvaluationOptions options{.scope = request.replay ? Scope::accept : Scope::report,
                                  .seed = request.seed,
                                  .use_cache = request.use_cache,
                                  .machine_folder = machine.folder,
                                  .is_on_disk = true};
  Evaluation candidate = target->evaluate(machine.files, options);
  search::note_lost_documentation(candidate.report, machine.files, subtree(spec.files, "machine"));
  if (!request.compare || candidate.rejection) return candidate.report;
  return report_beside(candidate, measure_control(choice, target->knobs(machine.files), options));
}

}  // namespace tandem

#include "search/accept.h"

#include <random>

#include "core/error.h"
#include "core/interrupt.h"
#include "core/sandbox.h"
#include "search/diff.h"
#include "search/documentation.h"
#include "search/objective.h"

namespace tandem::search {
namespace {

Json rejection_report(const Rejection& rejection) {
  return {{"status", "rejected"}, {"gate", rejection.gate}, {"reason", rejection.reason}};
}

/// Each cost by name, as the control's value and then the candidate's.
Json costs_side_by_side(const Evaluation& control, const Evaluation& candidate) {
  Json costs = Json::object();
  for (const Evaluation* side : {&control, &candidate}) {
    for (const auto* kind : {&side->primary, &side->secondary}) {
      for (const Cost& cost : *kind) costs[cost.name].push_back(cost.value);
    }
  }
  return costs;
}

/// Returns the report, and adds the tools' logs to `evidence`.
Json judge(const Target& target, const FileTree& control, const FileTree& machine,
           FileTree& evidence) {
  const EvaluationOptions afresh{
      .scope = Scope::accept, .seed = std::random_device()(), .use_cache = false};
  Background measuring([&] { return target.evaluate(control, afresh); });
  const Evaluation candidate = target.evaluate(machine, afresh);
  evidence["candidate.log"] = candidate.log;
  Json report = candidate.report;
  if (!candidate.rejection) {
    const Evaluation baseline = measuring.get();
    evidence["control.log"] = baseline.log;
    report = baseline.rejection
                 ? rejection_report({.gate = baseline.rejection->gate,
                                     .reason = "the control itself is rejected, so there is no "
                                               "verdict: " +
                                               baseline.rejection->reason})
                 : report_beside(candidate, baseline);
    if (!baseline.rejection) report["compared"] = costs_side_by_side(baseline, candidate);
    report["control"] = baseline.report;
  }
  note_lost_documentation(report, machine, control);
  report["seed"] = afresh.seed;
  return report;
}

void write_changes(const fs::path& folder, const FileTree& as_read, const FileTree& machine) {
  // Measuring takes minutes, in which the user may have gone on editing.
  if (const Changes edits = changes_between(as_read, read_tree(folder)); !edits.empty()) {
    bad_input("{} changed while the diff was being measured, so nothing was applied",
              (folder / edits.begin()->first).string());
  }
  const Changes changes = changes_between(as_read, machine);
  for (const auto& [path, bytes] : changes) {
    if (!bytes) fs::remove(folder / path);
  }
  write_tree(folder, with_changes({}, changes));
}

}  // namespace

Json accept_diff(const TargetSpec& spec, const Target& target, const AcceptOptions& options) {
  const std::string diff = read_file(options.diff, 2 * kMaxTreeBytes);
  require_sandbox("a diff");
  const bool applying = !options.apply_to.empty();
  const FileTree on_disk = applying ? read_tree(options.apply_to / kMachineFolder) : FileTree();
  // Written first, so that a bad folder costs no measurement and no old verdict stays beside it.
  const auto keep = [&](const FileTree& files) {
    if (!options.out.empty()) write_tree(options.out, files);
  };
  FileTree evidence{{"candidate.diff", diff},
                    {"accept.json", "{}\n"},
                    {"candidate.log", ""},
                    {"control.log", ""}};
  keep(evidence);

  const FileTree control = subtree(spec.files, kMachineFolder);
  const auto machine = apply_diff(control, diff, options.diff.string());
  Json report =
      machine ? judge(target, control, *machine, evidence) : rejection_report(machine.error());
  const auto conclude = [&](bool applied) {
    report["applied"] = applied;
    evidence["accept.json"] = to_text(report, true) + '\n';
    keep(evidence);
  };
  conclude(false);
  if (applying && report.value("verdict", "regression") != "regression") {
    write_changes(options.apply_to / kMachineFolder, on_disk, *machine);
    conclude(true);
  }
  return report;
}

}  // namespace tandem::search

#include "targets/map.h"

#include "accelerator/mapper.h"
#include "core/error.h"

namespace tandem {

Json map_design(const TargetChoice& choice, const fs::path& candidate, bool list) {
  const TargetSpec spec = load_spec(choice);
  if (kind_of(spec) != "accelerator") {
    bad_input("{} is a grid task, which has no mapspace", spec.name);
  }
  const Design design = read_design(spec);
  const MachineFiles machine = load_machine(choice, spec, candidate);
  return map_machine(design, machine.files, machine.folder, design.measured(Scope::report), list);
}

}  // namespace tandem

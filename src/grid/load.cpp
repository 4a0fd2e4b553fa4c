#include "grid/computation.h"
#include "grid/plan/computation.h"
#include "grid/plan/file.h"

namespace tandem::grid {

std::unique_ptr<Computation> load_computation(Document document) {
  return plan::is_plan(document.text()) ? plan::plan_computation(document)
                                        : program_computation(std::move(document));
}

}  // namespace tandem::grid

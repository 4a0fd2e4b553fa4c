#include "grid/computation.h"

namespace tandem::grid {

std::unique_ptr<Computation> load_computation(Document document) {
  return program_computation(std::move(document));
}

}  // namespace tandem::grid

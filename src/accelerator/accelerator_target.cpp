#include "accelerator/accelerator_target.h"

#include "core/error.h"

namespace tandem {

std::unique_ptr<Target> open_accelerator(const TargetSpec& spec) {
  tool_failed("{} can be mapped but not yet evaluated", spec.name);
}

}  // namespace tandem

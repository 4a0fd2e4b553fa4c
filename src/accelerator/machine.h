#pragma once

#include <memory>

#include "core/target.h"
#include "nest/operands.h"
#include "tandem/nest.h"

namespace tandem {

/// What one workload gave on the RTL.
struct Execution {
  std::vector<uint8_t> result;  ///< dense, as golden_result gives it
  uint64_t cycles = 0;
  double utilisation = 0;  ///< multiplies over the multipliers' cycles
  std::string nest;
};

/// A design's own machine, built, for running workloads on given operands. Threads may share it.
/// A fault of the machine throws Rejected (accelerator/rejection.h).
class Machine {
 public:
  explicit Machine(const TargetSpec& spec);
  ~Machine();

  /// Why the machine cannot run `workload`, or nothing if it can. Each is mapped once.
  [[nodiscard]] std::optional<std::string> refusal(const Workload& workload) const;

  /// Runs the first nest in the static order, and checks the result against the exact one.
  [[nodiscard]] Execution run(const Workload& workload, const Operands& operands) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tandem

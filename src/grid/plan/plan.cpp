#include "grid/plan/plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tandem::grid::plan {

Int Position::runs() const {
  Int total = 1;
  for (const Int count : counts) total *= count;
  return total;
}

std::string Position::name() const { return fmt::format("body[{}]", fmt::join(path, "].body[")); }

Work work_of(const Plan& plan, const Task& task) {
  CodeView code = plan.kernels[task.kernel];
  Int times = 1;
  for (const Run& trips : task.trips) {
    times *= trips.count;
    code = code.front().body;
  }
  const Work once = work_of(code);
  return {.instructions = once.instructions * times, .accesses = once.accesses * times};
}

Int tape_words(const Plan& plan, Op op) {
  Int total = 0;
  for (const Phase& phase : plan.body) {
    const auto* tape = phase.as<Tape>();
    if (tape == nullptr || tape->op != op) continue;
    for (const TapeRun& run : tape->runs) total += length(run.words);
  }
  return total;
}

std::string name_of_tile(Tile tile) { return fmt::format("tile ({},{})", tile.i, tile.j); }

}  // namespace tandem::grid::plan

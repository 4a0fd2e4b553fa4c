#include "grid/histogram.h"

#include <numeric>
#include <unordered_map>

#include "grid/footprint.h"

namespace tandem::grid {

std::vector<std::uint64_t> count_accesses(const Program& program, AccessKind kind) {
  std::unordered_map<Footprint, std::uint64_t, FootprintHash> repeats;
  for (const Node& node : program.nodes) {
    if (node.runs == 0) continue;
    const auto operands = program.operands_of(node);
    const std::size_t first = kind == AccessKind::writes ? source_count(node.op) : 0;
    const std::size_t end = kind == AccessKind::reads ? source_count(node.op) : operands.size();
    for (std::size_t index = first; index < end; ++index) {
      const Footprint footprint = footprint_of(program, operands[index]);
      repeats[footprint] += node.runs / footprint.occurrences();
    }
  }

  // Holds the differences between neighbours until the end, so that a run costs two updates.
  std::vector<std::uint64_t> counts(static_cast<std::size_t>(program.words) + 2);
  for (const auto& [footprint, repeat] : repeats) {
    for_each_run(footprint, [&](std::int64_t first, std::int64_t length, std::uint64_t times) {
      counts[static_cast<std::size_t>(first)] += times * repeat;
      counts[static_cast<std::size_t>(first + length)] -= times * repeat;
      return true;
    });
  }
  counts.pop_back();
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  return counts;
}

}  // namespace tandem::grid

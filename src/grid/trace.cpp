#include "grid/trace.h"

#include <fmt/compile.h>
#include <fmt/format.h>

namespace tandem::grid {
namespace {

void append_cycle(std::string& out, Cycle cycle) {
  if (cycle > UINT64_MAX) {
    out += fmt::to_string(cycle);
  } else {
    const fmt::format_int digits(static_cast<std::uint64_t>(cycle));
    out.append(digits.data(), digits.size());
  }
}

template <class Items, class AppendItem>
void append_list(std::string& out, const Items& items, AppendItem append_item) {
  out += '[';
  for (const auto& item : items) {
    if (&item != items.data()) out += ',';
    append_item(out, item);
  }
  out += ']';
}

void append_access(std::string& out, const TraceAccess& access) {
  const auto& [tile, cell] = access.at;
  fmt::format_to(std::back_inserter(out), FMT_COMPILE(R"({{"cell":[{},{},{},{}],"slot":)"), tile.i,
                 tile.j, cell.u, cell.v);
  append_cycle(out, access.slot);
  out += R"(,"words":)";
  append_list(out, access.words,
              [](std::string& text, const auto& word) { append_list(text, word, append_cycle); });
  out += '}';
}

}  // namespace

void append_json(std::string& out, const TraceLine& line) {
  fmt::format_to(std::back_inserter(out), FMT_COMPILE(R"({{"tile":[{},{}],"op":"{}",)"),
                 line.tile.i, line.tile.j, name_of(line.op));
  if (line.op == Op::set) out += fmt::format(R"("imm":{},)", line.imm);
  if (line.op == Op::cmp) out += fmt::format(R"("predicate":"{}",)", name_of(line.predicate));
  out += R"("accesses":)";
  append_list(out, line.accesses, append_access);
  out += "}\n";
}

}  // namespace tandem::grid

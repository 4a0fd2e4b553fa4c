#include "controls.h"

#include "program.h"

namespace reference {
namespace {

Line with_term(Line line, AddressTerm term) {
  line.terms.push_back(term);
  return line;
}

Lines nested(const Line& body, int depth) {
  Lines lines(depth, loop(1));
  lines.push_back(body);
  lines.resize(2 * depth + 1, endloop());
  return lines;
}

}  // namespace

std::vector<tandem::StressCase> controls(const Contract& contract) {
  const int t = contract.t;
  const Line weights = dma_ld(kBToSpad, 0, 0, 0, t);
  const Line activations = dma_ld(kAToVr, 0, 0, 0, t);
  const Line multiply = mm(0, 0, 0, 0, t);

  std::vector<tandem::StressCase> cases;
  const auto add_text = [&](const char* name, std::string text) {
    cases.push_back({.name = name, .text = std::move(text), .must_refuse = true});
  };
  const auto add = [&](const char* name, const Lines& lines) { add_text(name, text_of(lines)); };

  add_text("an empty program", "\n");
  add_text("an undefined opcode", "undefined nr=1\n");
  add("a loop with no endloop", {loop(2), weights});
  add("an endloop with no loop", {weights, endloop()});
  add("loops nested too deep", nested(weights, contract.loop_depth + 1));
  add("a loop of no trips", {loop(0), weights, endloop()});
  add("a term on a loop that is not open",
      {loop(2), with_term(weights, {.field = 3, .level = 1, .stride = t}), endloop()});
  add("a term on nop", {loop(2), with_term(Line{}, {.stride = 1}), endloop()});
  add("an instruction of no rows", {dma_ld(kAToVr, 0, 0, 0, 0)});
  add("dma_ld with f0 = 4", {dma_ld(4, 0, 0, 0, t)});
  add("mm with f2 = 2", {weights, activations, multiply, mm(0, 0, 2, 0, t)});
  add("a row past the scratchpad on a loop's last trip",
      {loop(2), with_term(dma_ld(kBToSpad, 0, 0, contract.spad_rows - t, t), {3, 0, 1}),
       endloop()});
  add("dma_ld past the last row", {dma_ld(kAToVr, contract.dim - t + 1, 0, 0, t)});
  add("mvout past the last column block",
      {weights, activations, multiply, mvout(0, 0, contract.blocks(), t)});
  add("mm on the copy of an unwritten row", {weights, activations, vld(0, t, 1), multiply});
  add("accumulating into unwritten rows", {weights, activations, mm(0, 0, 1, 0, t)});
  if (contract.distance > 1) {
    add("a read one step too soon after a write",
        {weights, activations, multiply, mvout(t - contract.distance + 1, 0, 0, 1)});
  } else {
    add("mvout of an unwritten row", {weights, activations, multiply, mvout(t, 0, 0, 1)});
  }
  add("one instruction more than the instruction memory holds", Lines(contract.slots + 1, weights));
  return cases;
}

}  // namespace reference

#include "validator.h"

#include "dry_run.h"
#include "refused.h"

namespace tinytpu {
namespace {

/// Bounds the walk through loops that move no rows, which the header's counts do not.
constexpr int kMaxExecuted = 1 << 20;

bool moves_rows(Op op) { return op != Op::nop && op != Op::loop && op != Op::endloop; }

void check_terms(const Machine& machine, const Instruction& instruction, int open_loops) {
  int64_t terms = 0;
  for (const Field* field : instruction.fields()) terms += std::ssize(field->terms);
  require_within(terms, machine.agu_terms, "agu-terms", "too many address terms");
  require(terms == 0 || moves_rows(instruction.op), "nop, loop and endloop take no terms");
  for (const Field* field : instruction.fields()) {
    require_within(field->base, kMaxField, "other", "a field is too large");
    for (const Term& term : field->terms) {
      require(term.level < open_loops, "a term names a loop that is not open");
      require_within(term.stride, machine.max_stride(), "other", "a stride is too large");
    }
  }
}

void check_text(const Machine& machine, const Text& text) {
  require(!text.empty(), "the program is empty");
  int open_loops = 0;
  for (const Instruction& instruction : text) {
    check_terms(machine, instruction, open_loops);
    require_within(instruction.nr, kMaxCount, "other", "nr is too large");
    if (instruction.op == Op::loop) {
      require_within(++open_loops, machine.loop_depth, "loop-depth", "loops nest too deep");
      require(instruction.nr >= 1, "a loop has no trips");
    } else if (instruction.op == Op::endloop) {
      require(open_loops-- > 0, "an endloop has no loop");
    } else if (instruction.op == Op::mmp) {
      require(machine.predicated_acc, "mmp needs PREDICATED_ACC");
      require(instruction.f2.terms.empty() && instruction.f2.base >> open_loops == 0,
              "the f2 of mmp must be a constant mask of open loops");
    }
  }
  require(open_loops == 0, "a loop has no endloop");
}

struct Frame {
  size_t body = 0;
  int index = 0;
  int trips = 0;
};

int resolve_field(const Field& field, const std::vector<Frame>& frames) {
  int value = field.base;
  for (const Term& term : field.terms) value += term.stride * frames[term.level].index;
  require_within(value, kMaxField, "other", "a field is too large once its terms are added");
  return value;
}

Issue resolve(const Instruction& instruction, const std::vector<Frame>& frames) {
  Issue issue{.op = instruction.op,
              .f0 = resolve_field(instruction.f0, frames),
              .f1 = resolve_field(instruction.f1, frames),
              .f2 = resolve_field(instruction.f2, frames),
              .f3 = resolve_field(instruction.f3, frames),
              .nr = instruction.nr};
  if (issue.op == Op::mmp) {
    const int mask = std::exchange(issue.f2, 0);
    for (size_t level = 0; level < frames.size(); ++level) {
      if ((mask >> level & 1) != 0 && frames[level].index != 0) issue.f2 = 1;
    }
    issue.op = Op::mm;
  }
  return issue;
}

Totals check_run(const Machine& machine, const Text& text) {
  DryRun run(machine);
  std::vector<Frame> frames;
  int executed = 0;
  for (size_t pc = 0; pc < text.size();) {
    require_within(++executed, kMaxExecuted, "other", "the program runs too long");
    const Instruction& instruction = text[pc++];
    if (instruction.op == Op::loop) {
      frames.push_back({.body = pc, .trips = instruction.nr});
    } else if (instruction.op != Op::endloop) {
      run.execute(resolve(instruction, frames));
    } else if (++frames.back().index < frames.back().trips) {
      pc = frames.back().body;
    } else {
      frames.pop_back();
    }
  }
  return run.totals();
}

void check_size(const Machine& machine, const Text& text, const Totals& totals) {
  constexpr int kMaxHeaderCount = 32767;
  for (const int count :
       {totals.load_rows, totals.spad_steps, totals.vr_steps, totals.accumulator_steps}) {
    require_within(count, kMaxHeaderCount, "other", "a count does not fit the header");
  }
  require_within(image_words(std::ssize(text)), image_words(machine.max_static), "imem",
                 "the program has more words than the instruction memory");
}

}  // namespace

Totals validate(const Machine& machine, const Text& text) {
  check_text(machine, text);
  const Totals totals = check_run(machine, text);
  check_size(machine, text, totals);
  return totals;
}

}  // namespace tinytpu

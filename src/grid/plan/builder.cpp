#include "grid/plan/builder.h"

#include <algorithm>

#include "core/error.h"
#include "grid/plan/assign_cells.h"

namespace tandem::grid::plan {
namespace {

Tape tape_of(Op op, std::vector<std::tuple<Int, Int, Tile, Int>> entries) {
  std::ranges::sort(entries);
  Tape tape{.op = op};
  std::vector<Int> words;
  const auto close_run = [&] {
    if (!words.empty()) tape.runs.back().words = runs_of(std::exchange(words, {}));
  };
  for (const auto& [port, tape_word, tile, word] : entries) {
    const bool continues = !words.empty() && words.size() < kTileWords &&
                           tape.runs.back().tile == tile &&
                           tape.runs.back().tape_word + kColumns * std::ssize(words) == tape_word;
    if (!continues) {
      close_run();
      tape.runs.push_back({.tile = tile, .tape_word = tape_word});
    }
    words.push_back(word);
  }
  close_run();
  return tape;
}

}  // namespace

Int word_of(const Program& program, const Array& array, Int index) {
  return program.regions[array.region].first_address - 1 + index;
}

size_t PlanBuilder::kernel(Code code) {
  for_each_operand(code, [&](const Address& address, std::span<const Int> counts) {
    if (address.strides.size() > counts.size()) bad_input("an operand has more strides than loops");
    plan_.words = std::max(plan_.words, hull_of(address, counts).high + 1);
  });
  plan_.kernels.push_back(std::move(code));
  return plan_.kernels.size() - 1;
}

void PlanBuilder::compute(Tile tile, size_t kernel, std::vector<Run> trips) {
  begin(Kind::compute);
  compute_.tasks.push_back({.tile = tile, .kernel = kernel, .trips = std::move(trips)});
}

void PlanBuilder::add_tape(Op op, Int tape_word, Tile tile, Int word) {
  begin(op == Op::recv ? Kind::receive : Kind::send);
  note_word({.word = word});
  tape_.emplace_back(tape_word % kColumns, tape_word, tile, word);
}

void PlanBuilder::move(Tile from, Address read, std::vector<Tile> to, Address write) {
  begin(Kind::move);
  note_word(read);
  note_word(write);
  std::ranges::sort(to);
  to.erase(std::ranges::unique(to).begin(), to.end());
  Delivery& delivery = moves_[{from, to, read.strides, write.strides}];
  if (delivery.read.empty()) {
    delivery = {from, std::move(to), {}, {}, std::move(read.strides), std::move(write.strides)};
  }
  delivery.read.push_back(read.word);
  delivery.write.push_back(write.word);
}

void PlanBuilder::note_word(const Address& address) {
  if (address.strides.size() > loops_.size()) bad_input("a move has more strides than loops");
  std::vector<Int> counts;
  counts.reserve(loops_.size());
  for (const Repeat& loop : loops_) counts.push_back(loop.count);
  plan_.words = std::max(plan_.words, hull_of(address, counts).high + 1);
}

void PlanBuilder::begin(Kind kind) {
  if (kind != kind_) barrier();
  kind_ = kind;
}

void PlanBuilder::barrier() {
  const Kind kind = std::exchange(kind_, Kind::none);
  if (kind == Kind::compute) {
    open_body().push_back({std::exchange(compute_, {})});
  } else if (kind == Kind::move) {
    std::vector<Delivery> deliveries;
    deliveries.reserve(moves_.size());
    for (auto& [path, delivery] : moves_) deliveries.push_back(std::move(delivery));
    moves_.clear();
    for (Phase& phase : route(std::move(deliveries))) open_body().push_back(std::move(phase));
  } else if (kind != Kind::none) {
    const Op op = kind == Kind::receive ? Op::recv : Op::send;
    open_body().push_back({tape_of(op, std::exchange(tape_, {}))});
  }
}

void PlanBuilder::begin_loop(Int count) {
  barrier();
  loops_.push_back({.count = count});
}

void PlanBuilder::end_loop() {
  if (loops_.empty()) bad_input("end_loop() has no begin_loop()");
  barrier();
  Repeat loop = std::move(loops_.back());
  loops_.pop_back();
  open_body().push_back({std::move(loop)});
}

Plan PlanBuilder::finish() {
  if (!loops_.empty()) bad_input("begin_loop() has no end_loop()");
  barrier();
  return assign_cells(std::exchange(plan_, {}));
}

}  // namespace tandem::grid::plan

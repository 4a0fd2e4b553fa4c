// Writes plans from C++. Each tile has its own copy of the words; cells are assigned at the end.
//
//   PlanBuilder b;
//   const size_t square = b.kernel(program);  // mul a[0], a[0], a[0]
//   for (int k = 0; k < 250; ++k) b.receive(k, {k, 0}, 0);
//   for (int k = 0; k < 250; ++k) b.compute({k, 0}, square);
//   for (int k = 0; k < 250; ++k) b.send({k, 0}, 0, k);
//   const Plan plan = b.finish();
//
// Calls of one kind in a row make one phase. barrier() ends it early, which a move needs if it
// reads what another move has just written.
#pragma once

#include <map>
#include <tuple>

#include "grid/plan/routing.h"

namespace tandem::grid::plan {

/// The word of a plan that is `array[index]` of a program that was made a kernel.
[[nodiscard]] Int word_of(const Program& program, const Array& array, Int index);

class PlanBuilder {
 public:
  /// Adds a kernel without tape instructions. Programs with the same regions share their words.
  /// Loops of one trip are dissolved, so compute() cannot give trips for them.
  size_t kernel(const Program& program) { return kernel(code_of(program)); }
  size_t kernel(Code code);

  /// `tile` runs a kernel, with its outermost loops restricted to `trips`.
  void compute(Tile tile, size_t kernel, std::vector<Run> trips = {});

  /// `tile` must be in column `tape_word % 250`. Within a phase the calls may come in any order.
  void receive(Int tape_word, Tile tile, Int word) { add_tape(Op::recv, tape_word, tile, word); }
  void send(Tile tile, Int word, Int tape_word) { add_tape(Op::send, tape_word, tile, word); }

  /// Copies word `read` of `from` to word `write` of each tile of `to`, along a tree.
  void move(Tile from, Address read, std::vector<Tile> to, Address write);
  void move(Tile from, Int read, std::vector<Tile> to, Int write) {
    move(from, Address{.word = read}, std::move(to), Address{.word = write});
  }

  void barrier();

  /// Repeats the compute phases and moves up to end_loop(). A move's strides go with these loops.
  void begin_loop(Int count);
  void end_loop();

  /// `json` is the text of an object.
  void metadata(std::string json) { plan_.metadata = std::move(json); }

  /// The plan, with its cells assigned. score_plan() proves it legal.
  [[nodiscard]] Plan finish();

 private:
  enum class Kind { none, compute, move, receive, send };
  using Path = std::tuple<Tile, std::vector<Tile>, std::vector<Int>, std::vector<Int>>;
  using PortWord = std::tuple<Int, Int, Tile, Int>;  // port, tape word, tile, word

  void begin(Kind kind);
  void add_tape(Op op, Int tape_word, Tile tile, Int word);
  void note_word(const Address& address);
  std::vector<Phase>& open_body() { return loops_.empty() ? plan_.body : loops_.back().body; }

  Plan plan_;
  std::vector<Repeat> loops_;
  Kind kind_ = Kind::none;
  Compute compute_;
  std::map<Path, Delivery> moves_;
  std::vector<PortWord> tape_;
};

}  // namespace tandem::grid::plan

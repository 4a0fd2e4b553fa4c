#include "random_program.h"

#include "model.h"

namespace reference {
namespace {

/// The rows of one memory that a program keeps to, and the runs of them that it has written.
class Window {
 public:
  Window(int memory_rows, bool high)
      : rows_(std::min(memory_rows, 64)), first_(high ? memory_rows - rows_ : 0) {}

  /// The start of a run of `count` rows to write: often on or beside rows already in use.
  int destination(int count, Dice& dice) const {
    const int last = first_ + rows_ - count;
    if (runs_.empty() || dice.one_in(2)) return dice.between(first_, last);
    return std::clamp(source(count, dice) + dice.between(-2, 2), first_, last);
  }

  /// The start of a run to read, within a recent write if that is long enough.
  int source(int count, Dice& dice) const {
    const int newest = static_cast<int>(runs_.size()) - 1;
    const Run& run = runs_[dice.one_in(2) ? newest : dice.between(0, newest)];
    return run.first + dice.between(0, std::max(run.count - count, 0));
  }

  struct Run {
    int first;
    int count;
  };
  void wrote(int first, int count) { runs_.push_back({first, count}); }
  [[nodiscard]] const Run& newest() const { return runs_.back(); }

 private:
  int rows_;
  int first_;
  std::vector<Run> runs_;
};

/// Proposes pieces at random, and keeps those that the model finds legal.
class Grower {
 public:
  Grower(const Contract& contract, Dice& dice, bool high)
      : contract_(contract),
        dice_(dice),
        model_(contract, random_matrices(contract, tandem::Fill::small, dice)),
        spad_(contract.spad_rows, high),
        vr_(contract.vr_rows, high),
        ar_(contract.ar_rows, high) {}

  Lines grow(int length) {
    const int rows = dice_.between(4, max_rows());
    keep({load(dice_.below(2), dice_.between(contract_.t, max_rows()))});
    keep({load(kAToVr + dice_.below(2), rows)});
    keep({multiply(0, rows)});
    for (int tries = 0; tries < 20 * length && free_slots(length) > 1; ++tries) {
      const int room = free_slots(length) - 1;
      keep(room >= 3 && dice_.one_in(3) ? loops(room) : Lines{instruction()});
    }
    const auto [first, count] = ar_.newest();
    if (!keep({store(first, count)})) keep({store(ar_.source(1, dice_), 1)});
    return lines_;
  }

 private:
  [[nodiscard]] int max_rows() const { return std::min(contract_.dim, 24); }
  [[nodiscard]] int free_slots(int length) const { return length - std::ssize(lines_); }

  // Braces fix the order in which the dice are thrown, which function arguments would not.
  Line load(int route, int rows) {
    const Window& to = route >= kAToVr ? vr_ : spad_;
    return {Opcode::dma_ld,
            {route, dice_.between(0, contract_.dim - rows), dice_.below(contract_.blocks()),
             to.destination(rows, dice_)},
            rows};
  }

  Line multiply(int accumulate, int rows) {
    const int to = accumulate == 1 ? ar_.source(rows, dice_) : ar_.destination(rows, dice_);
    return {Opcode::mm,
            {vr_.source(rows, dice_), to, accumulate, spad_.source(contract_.t, dice_)},
            rows};
  }

  Line store(int from, int rows) {
    return {Opcode::mvout,
            {from, dice_.between(0, contract_.dim - rows), dice_.below(contract_.blocks())},
            rows};
  }

  Line instruction() {
    const int rows = dice_.between(1, dice_.one_in(3) ? max_rows() : 5);
    const auto to_ar = [&] { return ar_.destination(rows, dice_); };
    const auto from_ar = [&] { return ar_.source(rows, dice_); };
    const int kind = dice_.below(20);
    if (kind < 2) return load(dice_.below(4), rows);
    if (kind < 4) {
      return {Opcode::vld, {vr_.destination(rows, dice_), spad_.source(rows, dice_)}, rows};
    }
    if (kind < 10) return multiply(kind % 2, rows);
    if (kind < 12) return {Opcode::vadd, {to_ar(), from_ar(), from_ar()}, rows};
    if (kind < 14) return {Opcode::vrelu, {to_ar(), from_ar()}, rows};
    if (kind < 19) return store(from_ar(), rows);
    return {};
  }

  /// A nest of loops, at most `room` lines long, around instructions with random terms.
  Lines loops(int room) {
    const int depth = dice_.between(1, std::min(contract_.loop_depth, (room - 1) / 2));
    Lines piece;
    for (int level = 0; level < depth; ++level) {
      piece.push_back(loop(dice_.between(1, depth > 2 ? 2 : 4)));
    }
    for (int body = dice_.between(1, std::min(room - 2 * depth, 2)); body > 0; --body) {
      Line line = instruction();
      const bool has_f3 = line.opcode == Opcode::dma_ld || line.opcode == Opcode::mm;
      const int terms = line.opcode == Opcode::nop ? 0 : dice_.between(1, contract_.terms);
      for (int t = 0; t < terms; ++t) {
        line.terms.push_back(
            {dice_.below(has_f3 ? 4 : 3), dice_.below(depth), dice_.between(1, 2)});
      }
      piece.push_back(line);
    }
    piece.resize(piece.size() + depth, endloop());
    return piece;
  }

  bool keep(const Lines& piece) {
    Model trial = model_;
    if (!trial.run(piece)) return false;
    model_ = std::move(trial);
    for (const Line& line : piece) {
      lines_.push_back(line);
      note_writes(line);
    }
    return true;
  }

  void note_writes(const Line& line) {
    const auto& f = line.f;
    if (line.opcode == Opcode::dma_ld) (f[0] >= kAToVr ? vr_ : spad_).wrote(f[3], line.nr);
    if (line.opcode == Opcode::vld) vr_.wrote(f[0], line.nr);
    if (line.opcode == Opcode::mm) ar_.wrote(f[1], line.nr);
    if (line.opcode == Opcode::vadd || line.opcode == Opcode::vrelu) ar_.wrote(f[0], line.nr);
  }

  const Contract& contract_;
  Dice& dice_;
  Model model_;
  Window spad_, vr_, ar_;
  Lines lines_;
};

}  // namespace

Lines random_program(const Contract& contract, Dice& dice) {
  const int length = dice.one_in(10) ? contract.slots : dice.between(8, 20);
  return Grower(contract, dice, dice.one_in(2)).grow(std::min(length, contract.slots));
}

}  // namespace reference

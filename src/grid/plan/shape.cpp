#include "grid/plan/shape.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "grid/plan/cell_map.h"

namespace tandem::grid::plan {
namespace {

__extension__ using Wide = __int128;

constexpr Wide kMostInstructions = kMaxInstructions;

/// Whether the words from `low` to `high` stay in 0..limit-1 as the loops move them.
bool stays_within(Wide low, Wide high, std::span<const Int> strides, std::span<const Int> counts,
                  Int limit) {
  for (size_t depth = 0; depth < strides.size(); ++depth) {
    if (strides[depth] < -kMaxPlanWords || strides[depth] > kMaxPlanWords) return false;
    const Wide reach = Wide{strides[depth]} * (counts[depth] - 1);
    (reach < 0 ? low : high) += reach;
  }
  return low >= 0 && high < limit;
}

class ShapeChecker {
 public:
  explicit ShapeChecker(const Plan& plan) : plan_(plan) {}

  void check() {
    if (plan_.words < 1 || plan_.words > kMaxPlanWords) {
      bad_input("words: is {}, but must be in 1..{}", plan_.words, kMaxPlanWords);
    }
    for (size_t index = 0; index < plan_.kernels.size(); ++index) {
      where_ = fmt::format("kernels[{}]", index);
      check_code(plan_.kernels[index]);
    }
    check_phases(plan_.body, "", 1);
    check_tape_is_whole(Op::recv);
    check_tape_is_whole(Op::send);
  }

 private:
  template <typename... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    bad_input("{}: {}", where_, fmt::format(format, std::forward<Args>(args)...));
  }

  void enter_loop(Int count, bool empty, size_t limit) {
    if (count < 1) fail("a loop has {} trips, but needs at least 1", count);
    if (empty) fail("a loop has an empty body");
    if (counts_.size() == limit) fail("loops nest more than {} deep", limit);
    counts_.push_back(count);
  }

  Wide within_limit(Wide count) const {
    if (count > kMostInstructions) fail("more than {} instructions or trips", kMaxInstructions);
    return count;
  }

  Wide check_code(CodeView code) {
    Wide instructions = 0;
    for (const Statement& statement : code) {
      if (statement.is_loop()) {
        enter_loop(statement.count, statement.body.empty(), kMaxNesting - kMaxPlanNesting);
        instructions = within_limit(instructions + statement.count * check_code(statement.body));
        counts_.pop_back();
        continue;
      }
      ++instructions;
      const std::string_view name = name_of(statement.op);
      if (uses_tape(statement.op)) fail("`{}` belongs in a tape phase, not in a kernel", name);
      if (statement.operands.size() != operand_count(statement.op)) {
        fail("`{}` has {} operands, but takes {}", name, statement.operands.size(),
             operand_count(statement.op));
      }
      for (const Address& address : statement.operands) {
        check_runs({{.first = address.word}}, address.strides, plan_.words, "word");
      }
    }
    return instructions;
  }

  /// Returns how many numbers there are.
  Int check_runs(const Runs& runs, std::span<const Int> strides, Int limit, std::string_view what,
                 Int most = kTileWords) const {
    if (strides.size() > counts_.size()) {
      fail("{} strides are given inside {} loops", strides.size(), counts_.size());
    }
    Wide total = 0;
    for (const Run& run : runs) {
      if (run.count < 1) fail("a run of {}s has a count of {}", what, run.count);
      const Wide last = run.first + Wide{run.count - 1} * run.stride;
      const auto [low, high] = std::minmax({Wide{run.first}, last});
      const bool tame = run.stride >= -limit && run.stride <= limit;
      if (!tame || !stays_within(low, high, strides, counts_, limit)) {
        fail("the {}s from {} leave the range 0..{}", what, run.first, limit - 1);
      }
      total += run.count;
    }
    if (total < 1 || total > most) fail("lists {} {}s, but must list 1 to {}", total, what, most);
    return static_cast<Int>(total);
  }

  /// Cells are worked out only for a message.
  [[nodiscard]] std::string describe(Tile tile, Int word) const {
    Cells cells;
    for (const Place* place : places_) cells.apply(*place);
    return cells.of(tile).describe(tile, word);
  }

  void check_tile(Tile tile) const {
    if (!on_grid(tile)) fail("{} is not on the {}x{} grid", name_of_tile(tile), kColumns, kRows);
  }

  void check_phases(std::span<const Phase> phases, const std::string& prefix, Wide runs) {
    for (size_t index = 0; index < phases.size(); ++index) {
      const Phase& phase = phases[index];
      const std::string path = fmt::format("{}body[{}]", prefix, index);
      const auto check_each = [&](std::string_view key, const auto& items, const auto& check) {
        for (size_t item = 0; item < items.size(); ++item) {
          where_ = fmt::format("{}.{}[{}]", path, key, item);
          instructions_ = within_limit(instructions_ + runs * check(items[item]));
        }
      };
      where_ = path;
      if (!counts_.empty() && (phase.as<Place>() || phase.as<Tape>())) {
        fail("`place`, `recv` and `send` phases cannot be inside a loop");
      }
      if (const auto* place = phase.as<Place>()) {
        check_each("place", place->bindings, [&](const Binding& b) { return check_binding(b); });
        places_.push_back(place);
      } else if (const auto* tape = phase.as<Tape>()) {
        check_each(name_of(tape->op), tape->runs,
                   [&](const TapeRun& run) { return check_tape_run(tape->op, run); });
      } else if (const auto* compute = phase.as<Compute>()) {
        check_each("compute", compute->tasks, [&](const Task& task) { return check_task(task); });
      } else if (const auto* exchange = phase.as<Exchange>()) {
        if (exchange->rounds < 1 || exchange->rounds > kTileWords) {
          fail("has {} rounds, but must have 1 to {}", exchange->rounds, kTileWords);
        }
        check_each("exchange", exchange->transfers,
                   [&](const Transfer& transfer) { return check_transfer(*exchange, transfer); });
      } else if (const auto* repeat = phase.as<Repeat>()) {
        enter_loop(repeat->count, repeat->body.empty(), kMaxPlanNesting);
        check_phases(repeat->body, path + ".", within_limit(runs * repeat->count));
        counts_.pop_back();
      }
    }
  }

  // Each of these returns the instructions in one run.

  Int check_binding(const Binding& binding) const {
    check_tile(binding.tile);
    const Int words = check_runs(binding.words, {}, plan_.words, "word");
    const Int cells = check_runs(binding.cells, {}, kTileWords, "cell");
    if (words != cells) fail("lists {} words but {} cells", words, cells);
    return 0;
  }

  Int check_tape_run(Op op, const TapeRun& run) {
    check_tile(run.tile);
    const Int words = check_runs(run.words, {}, plan_.words, "word");
    Int& passed = passed_at(op)[run.tile.i];
    const Int next = passed * kColumns + run.tile.i;
    if (run.tape_word != next) {
      fail("tape out of order: {} would {} tape word {}, but its port's next is {}",
           describe(run.tile, run.words.front().first), op == Op::recv ? "receive" : "be sent as",
           run.tape_word, next);
    }
    passed += words;
    return words;
  }

  Int check_task(const Task& task) const {
    check_tile(task.tile);
    if (task.kernel >= plan_.kernels.size()) {
      fail("there is no kernel {}; the plan has {}", task.kernel, plan_.kernels.size());
    }
    const std::vector<Int> nest = perfect_nest(plan_.kernels[task.kernel]);
    if (task.trips.size() > nest.size()) {
      fail("gives trips for {} loops, but only {} enclose all of kernel {}", task.trips.size(),
           nest.size(), task.kernel);
    }
    for (size_t depth = 0; depth < task.trips.size(); ++depth) {
      check_runs({task.trips[depth]}, {}, nest[depth], "trip", nest[depth]);
    }
    return work_of(plan_, task).instructions;
  }

  Int check_transfer(const Exchange& exchange, const Transfer& transfer) const {
    check_tile(transfer.from.tile);
    check_tile(transfer.to.tile);
    const Int read = check_runs(transfer.from.words, transfer.from.strides, plan_.words, "word");
    const Int written = check_runs(transfer.to.words, transfer.to.strides, plan_.words, "word");
    if (read != written) fail("reads {} words but writes {}", read, written);
    if (read % exchange.rounds != 0) {
      fail("its {} words do not divide into {} rounds", read, exchange.rounds);
    }
    if (!transfer.after) return read;
    if (*transfer.after >= exchange.transfers.size()) {
      fail("there is no transfer {} to come after", *transfer.after);
    }
    const Side& source = exchange.transfers[*transfer.after].to;
    if (source.tile != transfer.from.tile || source.words != transfer.from.words ||
        source.strides != transfer.from.strides) {
      fail("comes after transfer {}, so its `from` must be that one's `to`", *transfer.after);
    }
    return read;
  }

  void check_tape_is_whole(Op op) {
    const Int total = tape_words(plan_, op);
    for (int port = 0; port < kColumns; ++port) {
      const Int missing = passed_at(op)[port] * kColumns + port;
      if (missing >= total) continue;
      bad_input("tape out of order: no tile of column {} does a {} of tape word {}, of {} in all",
                port, name_of(op), missing, total);
    }
  }

  std::array<Int, kColumns>& passed_at(Op op) { return op == Op::recv ? received_ : sent_; }

  const Plan& plan_;
  std::string where_;
  std::vector<Int> counts_;
  std::vector<const Place*> places_;
  Wide instructions_ = 0;
  std::array<Int, kColumns> received_{};
  std::array<Int, kColumns> sent_{};
};

}  // namespace

void check_shape(const Plan& plan) { ShapeChecker(plan).check(); }

}  // namespace tandem::grid::plan

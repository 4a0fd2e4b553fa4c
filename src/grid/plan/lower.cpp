#include "grid/plan/lower.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "grid/placement.h"
#include "grid/plan/cell_map.h"

namespace tandem::grid::plan {
namespace {

/// Cuts the plan's words into ranges that no operand or moving word reaches out of.
std::vector<Hull> segments_of(const Plan& plan) {
  std::vector<Hull> hulls;
  const auto add = [&](const Address& address, std::span<const Int> counts) {
    if (!address.strides.empty()) hulls.push_back(hull_of(address, counts));
  };
  for (const Code& kernel : plan.kernels) for_each_operand(kernel, add);
  for_each_phase(plan, [&](const Phase& phase, const Position& position) {
    const auto* exchange = phase.as<Exchange>();
    if (exchange == nullptr) return;
    for (const Transfer& transfer : exchange->transfers) {
      for (const Side* side : {&transfer.from, &transfer.to}) {
        if (side->strides.empty()) continue;
        for_each_number(side->words,
                        [&](Int word) { add({word, side->strides}, position.counts); });
      }
    }
  });
  constexpr Int kLongestGap = 4096;
  std::vector<Hull> segments;
  Int next = 0;
  const auto fill_up_to = [&](Int end) {
    for (; next < end; next = segments.back().high + 1) {
      segments.push_back({next, std::min(end, next + kLongestGap) - 1});
    }
  };
  for (const Hull& hull : merged(std::move(hulls))) {
    fill_up_to(hull.low);
    segments.push_back(hull);
    next = hull.high + 1;
  }
  fill_up_to(plan.words);
  return segments;
}

/// Gives each tile's words addresses of their own. Tiles that hold disjoint parts of a segment
/// share one copy of it, so an array dealt out to 250 tiles takes its own size and no more.
class Relocation {
 public:
  Relocation(const Plan& plan, Int first_address) : end_(first_address) {
    PerTile<std::vector<const Runs*>> bound;
    for (const Phase& phase : plan.body) {
      const auto* place = phase.as<Place>();
      if (place == nullptr) continue;
      for (const Binding& binding : place->bindings) bound[binding.tile].push_back(&binding.words);
    }
    const std::vector<Hull> segments = segments_of(plan);
    std::vector<std::vector<Copy>> copies(segments.size());
    for (const Tile tile : bound.tiles()) {
      std::vector<Int> words;
      for (const Runs* runs : bound[tile]) words.append_range(expand(*runs));
      std::ranges::sort(words);
      for (auto first = words.begin(); first != words.end();) {
        const size_t segment = index_of(segments, *first);
        const auto end = std::upper_bound(first, words.end(), segments[segment].high);
        const Int start = claim(copies[segment], segments[segment], {first, end});
        tiles_[tile].segments.push_back(segments[segment]);
        tiles_[tile].shifts.push_back(start - segments[segment].low);
        first = end;
      }
    }
  }

  [[nodiscard]] Int address_of(Tile tile, Int word) {
    const TileShifts& shifts = tiles_[tile];
    return word + shifts.shifts[index_of(shifts.segments, word)];
  }

  [[nodiscard]] std::vector<Int> addresses_of(Tile tile, const Runs& words) {
    std::vector<Int> addresses = expand(words);
    for (Int& word : addresses) word = address_of(tile, word);
    return addresses;
  }

  [[nodiscard]] Int end() const { return end_; }

 private:
  struct Copy {
    Int start = 0;
    std::vector<bool> taken;
  };
  struct TileShifts {
    std::vector<Hull> segments;
    std::vector<Int> shifts;
  };

  Int claim(std::vector<Copy>& copies, const Hull& segment, std::span<const Int> words) {
    auto copy = std::ranges::find_if(copies, [&](const Copy& candidate) {
      return std::ranges::none_of(words, [&](Int w) { return candidate.taken[w - segment.low]; });
    });
    if (copy == copies.end()) {
      if (end_ + segment.size() > kMaxWords) {
        bad_input("the plan is too large to run: it needs more than {} words of memory", kMaxWords);
      }
      copy = copies.insert(copy, {end_, std::vector<bool>(segment.size())});
      end_ += segment.size();
    }
    for (const Int word : words) copy->taken[word - segment.low] = true;
    return copy->start;
  }

  PerTile<TileShifts> tiles_;
  Int end_;
};

/// Loops that copy `from` to `to`, inside `depth` loops that move them by their strides.
void add_copies(std::span<const Int> to, std::vector<Int> to_strides, std::span<const Int> from,
                std::vector<Int> from_strides, size_t depth, Code& code) {
  to_strides.resize(depth + 1);
  from_strides.resize(depth + 1);
  for (size_t at = 0, end = 0; at < to.size(); at = end) {
    const size_t second = std::min(at + 1, to.size() - 1);
    to_strides.back() = to[second] - to[at];
    from_strides.back() = from[second] - from[at];
    for (end = at + 1; end < to.size() && to[end] - to[end - 1] == to_strides.back() &&
                       from[end] - from[end - 1] == from_strides.back();) {
      ++end;
    }
    code.push_back(loop_of(static_cast<Int>(end - at),
                           {copy_of({to[at], to_strides}, {from[at], from_strides})}));
  }
}

/// Each transfer after the one that it waits for.
std::vector<const Transfer*> in_order_of_waiting(const Exchange& exchange) {
  std::vector<const Transfer*> order;
  std::vector<bool> listed(exchange.transfers.size());
  for (size_t index = 0; index < listed.size(); ++index) {
    const auto chain_start = std::ssize(order);
    for (std::optional at = index; at && !listed[*at]; at = exchange.transfers[*at].after) {
      listed[*at] = true;
      order.push_back(&exchange.transfers[*at]);
    }
    std::reverse(order.begin() + chain_start, order.end());
  }
  return order;
}

/// The memory starts with the whole input tape, and then the whole output tape.
class Lowering {
 public:
  explicit Lowering(const Plan& plan)
      : plan_(plan),
        inputs_(tape_words(plan, Op::recv)),
        outputs_(tape_words(plan, Op::send)),
        relocation_(plan, inputs_ + outputs_),
        memory_(builder_.region("memory", std::max<Int>(relocation_.end(), 1))) {}

  Program run() {
    builder_.metadata(plan_.metadata);
    builder_.loop("input", inputs_, [&](const Index& k) { builder_.recv(memory_[k]); });
    for (const Phase& phase : plan_.body) add(phase, 0);
    builder_.loop("output", outputs_, [&](const Index& k) { builder_.send(memory_[inputs_ + k]); });
    return builder_.finish();
  }

 private:
  void add(const Phase& phase, size_t depth) {
    // Outside loops, code is written out as it is made, and is never all in memory twice.
    const auto each = [&](const auto& items, const auto& add_item) {
      for (const auto& item : items) {
        add_item(item);
        if (depth == 0) emit(builder_, memory_, std::exchange(code_, {}));
      }
    };
    if (const auto* tape = phase.as<Tape>()) {
      each(tape->runs, [&](const TapeRun& run) { add_tape(tape->op, run); });
    } else if (const auto* compute = phase.as<Compute>()) {
      each(compute->tasks, [&](const Task& task) { add_task(task, depth); });
    } else if (const auto* exchange = phase.as<Exchange>()) {
      each(in_order_of_waiting(*exchange), [&](const Transfer* t) { add_transfer(*t, depth); });
    } else if (const auto* repeat = phase.as<Repeat>()) {
      each(std::span(repeat, 1), [&](const Repeat& loop) { add_repeat(loop, depth); });
    }
  }

  void add_repeat(const Repeat& repeat, size_t depth) {
    Code before = std::exchange(code_, {});
    for (const Phase& phase : repeat.body) add(phase, depth + 1);
    before.push_back(loop_of(repeat.count, std::move(code_)));
    code_ = std::move(before);
  }

  void add_tape(Op op, const TapeRun& run) {
    const std::vector<Int> words = relocation_.addresses_of(run.tile, run.words);
    const Int first = run.tape_word + (op == Op::send ? inputs_ : 0);
    const std::vector<Int> tape = expand({{first, std::ssize(words), kColumns}});
    add_copies(op == Op::recv ? words : tape, {}, op == Op::recv ? tape : words, {}, 0, code_);
  }

  void add_task(const Task& task, size_t depth) {
    Code code = restricted(plan_.kernels[task.kernel], task.trips);
    for_each_operand(code, [&](Address& address, std::span<const Int>) {
      address.word = relocation_.address_of(task.tile, address.word);
      if (!address.strides.empty()) address.strides.insert(address.strides.begin(), depth, 0);
    });
    std::ranges::move(code, std::back_inserter(code_));
  }

  void add_transfer(const Transfer& transfer, size_t depth) {
    const auto& [from, to] = std::tie(transfer.from, transfer.to);
    add_copies(relocation_.addresses_of(to.tile, to.words), to.strides,
               relocation_.addresses_of(from.tile, from.words), from.strides, depth, code_);
  }

  const Plan& plan_;
  Int inputs_;
  Int outputs_;
  Relocation relocation_;
  Builder builder_;
  Array memory_;
  Code code_;
};

}  // namespace

Program lower(const Plan& plan) { return Lowering(plan).run(); }

}  // namespace tandem::grid::plan

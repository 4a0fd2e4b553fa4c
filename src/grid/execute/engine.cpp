#include "grid/execute/engine.h"

#include <algorithm>

#include "core/interrupt.h"
#include "grid/execute/strip.h"
#include "grid/parallel.h"

namespace tandem::grid {
namespace {

constexpr std::int64_t kMaxThreads = 32;
constexpr std::uint64_t kBodiesBetweenInterrupts = 1024;

/// Rounds up to whole blocks and adds one, which keeps threads off each other's cache lines and
/// leaves room to read a whole vector at the end.
std::int64_t padded(std::int64_t size) { return ((size / kLaneBlock) + 2) * kLaneBlock; }

template <Op O, class WordAt>
[[gnu::always_inline]] inline void run_instruction(const Step& step, WordAt word) {
  constexpr std::size_t kSources = source_count(O);
  word(step.out) = apply(O, step.predicate, kSources > 0 ? word(step.in[0]) : step.detail,
                         kSources > 1 ? word(step.in[1]) : 0, kSources > 2 ? word(step.in[2]) : 0);
}

template <class WordAt>
void run_dot(const Step& step, const DotCode& dot, WordAt word) {
  const Word* a = &word(step.in[0]);
  const Word* b = &word(step.in[1]);
  float sum = to_float(word(step.out));
  float product = 0;
  for (std::int64_t trip = 0; trip < static_cast<std::int64_t>(dot.count); ++trip) {
    product = to_float(a[trip * dot.strides[0]]) * to_float(b[trip * dot.strides[1]]);
    sum += product;
  }
  word(step.in[2]) = to_word(product);
  word(step.out) = to_word(sum);
}

}  // namespace

Engine::Engine(const Code& code, std::int64_t words)
    : code_(code),
      threads_(std::min(static_cast<std::int64_t>(thread_count()), kMaxThreads)),
      first_window_(padded(words)),
      cursors_per_thread_(padded(code.lane_cursors)),
      memory_(static_cast<std::size_t>(first_window_ + (threads_ * padded(code.window_words)))),
      cursors_(code.cursors),
      lane_cursors_(static_cast<std::size_t>(threads_ * cursors_per_thread_)) {}

void Engine::run() { run_steps(code_.steps.data(), code_.steps.data() + code_.steps.size()); }

void Engine::run_steps(const Step* step, const Step* end) {
  const auto word = [memory = memory_.data(), cursors = cursors_.data()](Address address) -> Word& {
    return memory[address.offset + cursors[address.cursor]];
  };
  if (++bodies_run_ % kBodiesBetweenInterrupts == 0) check_interrupt();
  for (; step != end; ++step) {
    switch (step->op) {
      case Op::set:
        run_instruction<Op::set>(*step, word);
        break;
      case Op::bit_not:
        run_instruction<Op::bit_not>(*step, word);
        break;
      case Op::abs:
        run_instruction<Op::abs>(*step, word);
        break;
      case Op::add:
        run_instruction<Op::add>(*step, word);
        break;
      case Op::sub:
        run_instruction<Op::sub>(*step, word);
        break;
      case Op::mul:
        run_instruction<Op::mul>(*step, word);
        break;
      case Op::div:
        run_instruction<Op::div>(*step, word);
        break;
      case Op::cmp:
        run_instruction<Op::cmp>(*step, word);
        break;
      case Op::bit_and:
        run_instruction<Op::bit_and>(*step, word);
        break;
      case Op::bit_or:
        run_instruction<Op::bit_or>(*step, word);
        break;
      case Op::bit_xor:
        run_instruction<Op::bit_xor>(*step, word);
        break;
      case Op::select:
        run_instruction<Op::select>(*step, word);
        break;
      case Op::loop:
        if (step->form == Step::Form::add_product) {
          const float product = to_float(word(step->in[0])) * to_float(word(step->in[1]));
          word(step->in[2]) = to_word(product);
          word(step->out) = to_word(to_float(word(step->out)) + product);
        } else if (step->form == Step::Form::dot) {
          run_dot(*step, code_.dots[step->detail], word);
        } else if (step->form == Step::Form::lanes) {
          run_lanes(step);
          step += code_.lanes[step->detail].loop.steps;
        } else {
          const LoopCode& loop = code_.loops[step->detail];
          repeat(loop, cursors_.data(), [&] { run_steps(step + 1, step + 1 + loop.steps); });
          step += loop.steps;
        }
        break;
      default:
        run_instruction<Op::copy>(*step, word);
        break;
    }
  }
}

void Engine::run_lanes(const Step* head) {
  const LanesCode& lanes = code_.lanes[head->detail];
  const auto count = static_cast<std::int64_t>(lanes.loop.count);
  if (!lanes.threaded || threads_ == 1 || count <= lanes.width) {
    run_share(head, 0, 1);
    return;
  }
  const std::int64_t parts = std::min(threads_, (count + lanes.width - 1) / lanes.width);
  parallel_for(static_cast<std::size_t>(parts),
               [&](std::size_t part) { run_share(head, static_cast<std::int64_t>(part), parts); });
}

void Engine::run_share(const Step* head, std::int64_t part, std::int64_t parts) {
  const LanesCode& lanes = code_.lanes[head->detail];
  const auto count = static_cast<std::int64_t>(lanes.loop.count);
  std::int64_t first = 0;
  std::int64_t end = count;
  if (parts > 1) {
    const std::int64_t strips = (count + lanes.width - 1) / lanes.width;
    first = strips * part / parts * lanes.width;
    end = std::min(count, strips * (part + 1) / parts * lanes.width);
  }
  std::int64_t* cursors = lane_cursors_.data() + (part * cursors_per_thread_);
  cursors[kRootCursor] = first_window_ + (part * padded(code_.window_words));
  for (; first < end; first += lanes.width) {
    for (const Advance& advance : lanes.loop.advances) {
      cursors[advance.cursor] = cursors_.span()[advance.parent] + (advance.stride * first);
    }
    run_strip({.code = &code_,
               .memory = memory_.data(),
               .cursors = cursors,
               .lanes = std::min(lanes.width, end - first),
               .is_last = first + lanes.width >= count},
              head);
  }
}

}  // namespace tandem::grid

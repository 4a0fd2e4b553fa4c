#include "grid/execute/strip.h"

// One build for each vector width: AVX-512, AVX2, SSE2 and NEON.
#define HWY_DISABLED_TARGETS                                                                       \
  (HWY_AVX10_2 | HWY_AVX3_SPR | HWY_AVX3_ZEN4 | HWY_AVX3_DL | HWY_SSE4 | HWY_SSSE3 | HWY_ALL_SVE | \
   HWY_NEON_BF16 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "grid/execute/strip.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tandem::grid::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<Word, kLaneBlock> kWords;
constexpr hn::CappedTag<float, kLaneBlock> kFloats;
constexpr auto kLanes = static_cast<std::int64_t>(hn::MaxLanes(kWords));
using Words = hn::Vec<decltype(kWords)>;
using Floats = hn::Vec<decltype(kFloats)>;

HWY_INLINE Floats as_floats(Words words) { return hn::BitCast(kFloats, words); }
HWY_INLINE Words as_words(Floats floats) { return hn::BitCast(kWords, floats); }
HWY_INLINE Word* word_at(const Strip& strip, Address address) {
  return strip.memory + (address.offset + strip.cursors[address.cursor]);
}
HWY_INLINE bool is_uniform(const Step& step, std::size_t source) {
  return ((step.uniform >> source) & 1U) != 0;
}

/// Always reads a whole vector. The lanes past the strip's end compute on anything and are never
/// kept.
HWY_INLINE Words load(const Word* row, bool uniform, std::int64_t lane) {
  return uniform ? hn::Set(kWords, *row) : hn::LoadU(kWords, row + lane);
}

/// How many lanes of a result to store. A window's rows are padded, which spares them the slow
/// partial store.
HWY_INLINE std::int64_t lanes_to_store(const Strip& strip, const Word* row) {
  return row >= strip.memory + strip.cursors[kRootCursor]
             ? (strip.lanes + kLanes - 1) / kLanes * kLanes
             : strip.lanes;
}

HWY_INLINE void store(Words value, Word* to, std::int64_t lanes) {
  if (lanes >= kLanes) {
    hn::StoreU(value, kWords, to);
  } else {
    hn::StoreN(value, kWords, to, static_cast<std::size_t>(lanes));
  }
}

template <Predicate P>
HWY_INLINE auto compare(Words a, Words b) {
  if constexpr (P == Predicate::eq) return hn::Eq(a, b);
  if constexpr (P == Predicate::ne) return hn::Ne(a, b);
  if constexpr (P == Predicate::lt)
    return hn::RebindMask(kWords, hn::Lt(as_floats(a), as_floats(b)));
  if constexpr (P == Predicate::le)
    return hn::RebindMask(kWords, hn::Le(as_floats(a), as_floats(b)));
  if constexpr (P == Predicate::gt)
    return hn::RebindMask(kWords, hn::Gt(as_floats(a), as_floats(b)));
  if constexpr (P == Predicate::ge)
    return hn::RebindMask(kWords, hn::Ge(as_floats(a), as_floats(b)));
}

template <Op O, Predicate P>
HWY_INLINE Words compute(Words a, Words b, Words c) {
  if constexpr (O == Op::bit_not) return hn::Not(a);
  if constexpr (O == Op::abs) return hn::And(a, hn::Set(kWords, ~kSignBit));
  if constexpr (O == Op::add) return as_words(hn::Add(as_floats(a), as_floats(b)));
  if constexpr (O == Op::sub) return as_words(hn::Sub(as_floats(a), as_floats(b)));
  if constexpr (O == Op::mul) return as_words(hn::Mul(as_floats(a), as_floats(b)));
  if constexpr (O == Op::div) return as_words(hn::Div(as_floats(a), as_floats(b)));
  if constexpr (O == Op::cmp) return hn::IfThenElseZero(compare<P>(a, b), hn::Set(kWords, 1));
  if constexpr (O == Op::bit_and) return hn::And(a, b);
  if constexpr (O == Op::bit_or) return hn::Or(a, b);
  if constexpr (O == Op::bit_xor) return hn::Xor(a, b);
  if constexpr (O == Op::select) return hn::IfThenElse(hn::Eq(a, hn::Zero(kWords)), c, b);
  return a;
}

template <Op O, Predicate P = Predicate::lt>
HWY_INLINE void run_instruction(const Strip& strip, const Step step) {
  constexpr std::size_t kSources = source_count(O);
  const Word literal = step.detail;
  const Word* a = kSources > 0 ? word_at(strip, step.in[0]) : &literal;
  const Word* b = kSources > 1 ? word_at(strip, step.in[1]) : &literal;
  const Word* c = kSources > 2 ? word_at(strip, step.in[2]) : &literal;
  Word* out = word_at(strip, step.out);
  const std::int64_t lanes = lanes_to_store(strip, out);
  for (std::int64_t lane = 0; lane < lanes; lane += kLanes) {
    const Words result = compute<O, P>(load(a, kSources < 1 || is_uniform(step, 0), lane),
                                       load(b, kSources < 2 || is_uniform(step, 1), lane),
                                       load(c, kSources < 3 || is_uniform(step, 2), lane));
    store(result, out + lane, lanes - lane);
  }
}

HWY_INLINE void run_comparison(const Strip& strip, const Step& step) {
  switch (step.predicate) {
    case Predicate::eq:
      run_instruction<Op::cmp, Predicate::eq>(strip, step);
      break;
    case Predicate::ne:
      run_instruction<Op::cmp, Predicate::ne>(strip, step);
      break;
    case Predicate::lt:
      run_instruction<Op::cmp, Predicate::lt>(strip, step);
      break;
    case Predicate::le:
      run_instruction<Op::cmp, Predicate::le>(strip, step);
      break;
    case Predicate::gt:
      run_instruction<Op::cmp, Predicate::gt>(strip, step);
      break;
    case Predicate::ge:
      run_instruction<Op::cmp, Predicate::ge>(strip, step);
      break;
  }
}

HWY_INLINE void run_add_product(const Strip& strip, const Step step) {
  const Word* a = word_at(strip, step.in[0]);
  const Word* b = word_at(strip, step.in[1]);
  Word* products = word_at(strip, step.in[2]);
  Word* sums = word_at(strip, step.out);
  const std::int64_t product_lanes = lanes_to_store(strip, products);
  const std::int64_t sum_lanes = lanes_to_store(strip, sums);
  for (std::int64_t lane = 0; lane < strip.lanes; lane += kLanes) {
    const Floats product = hn::Mul(as_floats(load(a, is_uniform(step, 0), lane)),
                                   as_floats(load(b, is_uniform(step, 1), lane)));
    store(as_words(product), products + lane, product_lanes - lane);
    store(as_words(hn::Add(as_floats(load(sums, false, lane)), product)), sums + lane,
          sum_lanes - lane);
  }
}

/// Several vectors of sums at once hide the latency of each one's chain of additions.
template <std::size_t Vectors, bool UniformA, bool UniformB>
HWY_INLINE void run_dot_block(const Strip& strip, const Step& step, std::int64_t first) {
  const DotCode& dot = strip.code->dots[step.detail];
  const Word* a = word_at(strip, step.in[0]);
  const Word* b = word_at(strip, step.in[1]);
  Word* product_row = word_at(strip, step.in[2]);
  Word* sum_row = word_at(strip, step.out);
  const auto lane_of = [first](std::size_t vector) {
    return first + (static_cast<std::int64_t>(vector) * kLanes);
  };

  std::array<Floats, Vectors> sums{};
  std::array<Floats, Vectors> products{};
  for (std::size_t v = 0; v < Vectors; ++v) sums[v] = as_floats(load(sum_row, false, lane_of(v)));
  for (std::int64_t trip = 0; trip < static_cast<std::int64_t>(dot.count); ++trip) {
    for (std::size_t v = 0; v < Vectors; ++v) {
      products[v] = hn::Mul(as_floats(load(a + (trip * dot.strides[0]), UniformA, lane_of(v))),
                            as_floats(load(b + (trip * dot.strides[1]), UniformB, lane_of(v))));
      sums[v] = hn::Add(sums[v], products[v]);
    }
  }
  const std::int64_t product_lanes = lanes_to_store(strip, product_row);
  const std::int64_t sum_lanes = lanes_to_store(strip, sum_row);
#pragma GCC unroll 8
  for (std::size_t v = 0; v < Vectors; ++v) {
    store(as_words(products[v]), product_row + lane_of(v), product_lanes - lane_of(v));
    store(as_words(sums[v]), sum_row + lane_of(v), sum_lanes - lane_of(v));
  }
}

template <bool UniformA, bool UniformB>
void run_dot_with(const Strip& strip, const Step& step) {
  std::int64_t lane = 0;
  for (; strip.lanes - lane > 3 * kLanes; lane += 4 * kLanes)
    run_dot_block<4, UniformA, UniformB>(strip, step, lane);
  if (strip.lanes - lane > kLanes) {
    run_dot_block<2, UniformA, UniformB>(strip, step, lane);
    lane += 2 * kLanes;
  }
  if (lane < strip.lanes) run_dot_block<1, UniformA, UniformB>(strip, step, lane);
}

HWY_INLINE void run_dot(const Strip& strip, const Step& step) {
  switch (step.uniform & 3U) {
    case 0:
      run_dot_with<false, false>(strip, step);
      break;
    case 1:
      run_dot_with<true, false>(strip, step);
      break;
    case 2:
      run_dot_with<false, true>(strip, step);
      break;
    default:
      run_dot_with<true, true>(strip, step);
      break;
  }
}

void run_steps(const Strip strip, const Step* step, const Step* end) {
  for (; step != end; ++step) {
    switch (step->op) {
      case Op::set:
        run_instruction<Op::set>(strip, *step);
        break;
      case Op::bit_not:
        run_instruction<Op::bit_not>(strip, *step);
        break;
      case Op::abs:
        run_instruction<Op::abs>(strip, *step);
        break;
      case Op::add:
        run_instruction<Op::add>(strip, *step);
        break;
      case Op::sub:
        run_instruction<Op::sub>(strip, *step);
        break;
      case Op::mul:
        run_instruction<Op::mul>(strip, *step);
        break;
      case Op::div:
        run_instruction<Op::div>(strip, *step);
        break;
      case Op::cmp:
        run_comparison(strip, *step);
        break;
      case Op::bit_and:
        run_instruction<Op::bit_and>(strip, *step);
        break;
      case Op::bit_or:
        run_instruction<Op::bit_or>(strip, *step);
        break;
      case Op::bit_xor:
        run_instruction<Op::bit_xor>(strip, *step);
        break;
      case Op::select:
        run_instruction<Op::select>(strip, *step);
        break;
      case Op::loop:
        if (step->form == Step::Form::add_product) {
          run_add_product(strip, *step);
        } else if (step->form == Step::Form::dot) {
          run_dot(strip, *step);
        } else {
          const LoopCode& loop = strip.code->loops[step->detail];
          repeat(loop, strip.cursors, [&] { run_steps(strip, step + 1, step + 1 + loop.steps); });
          step += loop.steps;
        }
        break;
      default:
        run_instruction<Op::copy>(strip, *step);
        break;
    }
  }
}

void load_window(const Strip& strip, const WindowCode& code, std::int64_t width) {
  const Window& window = code.window;
  const Word* memory = word_at(strip, code.memory);
  Word* buffer = strip.memory + strip.cursors[kRootCursor] + code.buffer;
  const std::int64_t lanes = strip.lanes;
  const std::int64_t stride = window.lane_stride;
  for (const std::int64_t row : window.loaded) {
    const Word* from = memory + (row * window.spacing);
    Word* to = buffer + (row * width);
    if (stride == 0 || stride == 1) {
      for (std::int64_t lane = 0; lane < lanes; lane += kLanes)
        hn::StoreU(load(from, stride == 0, lane), kWords, to + lane);
    } else {
      for (std::int64_t lane = 0; lane < lanes; ++lane) to[lane] = from[lane * stride];
    }
  }
}

void store_window(const Strip& strip, const WindowCode& code, std::int64_t width) {
  const Window& window = code.window;
  const std::int64_t lanes = strip.lanes;
  const std::int64_t stride = window.lane_stride;
  if (stride == 0 && !strip.is_last) return;
  Word* memory = word_at(strip, code.memory);
  const Word* buffer = strip.memory + strip.cursors[kRootCursor] + code.buffer;
  for (const std::int64_t row : window.stored) {
    const Word* from = buffer + (row * width);
    Word* to = memory + (row * window.spacing);
    if (stride == 1) {
      for (std::int64_t lane = 0; lane < lanes; lane += kLanes)
        store(load(from, false, lane), to + lane, lanes - lane);
    } else {
      for (std::int64_t lane = stride == 0 ? lanes - 1 : 0; lane < lanes; ++lane)
        to[lane * stride] = from[lane];
    }
  }
}

}  // namespace

void run_strip_on_target(const Strip& strip, const Step* head) {
  const LanesCode& code = strip.code->lanes[head->detail];
  for (const WindowCode& window : code.windows) load_window(strip, window, code.width);
  run_steps(strip, head + 1, head + 1 + code.loop.steps);
  for (const WindowCode& window : code.windows) store_window(strip, window, code.width);
}

}  // namespace tandem::grid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tandem::grid {

HWY_EXPORT(run_strip_on_target);

void run_strip(const Strip& strip, const Step* head) {
  HWY_DYNAMIC_DISPATCH(run_strip_on_target)(strip, head);
}

}  // namespace tandem::grid
#endif

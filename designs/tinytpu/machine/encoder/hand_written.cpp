// The author's GEMM. It shares no code with nest_emitter.cpp, which is checked against it.
#include "gemm.h"

namespace tinytpu {

Text hand_written_gemm(const Machine& machine, const Gemm& gemm) {
  const int pitch = machine.max_dim;
  const int tile = machine.lanes;
  const int m = gemm.m;
  TextBuilder text;
  const auto load_block_of_b = [&](const Field& b) {
    text.add({.op = Op::dma_ld, .f0 = kFromB, .f2 = b, .f3 = b * pitch, .nr = gemm.k_tiles * tile});
  };

  const Field a = text.loop(gemm.k_tiles);
  text.add({.op = Op::dma_ld, .f0 = kToVr, .f2 = a, .f3 = a * pitch, .nr = m});
  text.endloop();
  if (!machine.overlap_loads) {
    load_block_of_b(text.loop(gemm.n_tiles));
    text.endloop();
  }

  const Field n = text.loop(gemm.n_tiles);
  if (machine.overlap_loads) load_block_of_b(n);
  if (machine.predicated_acc) {
    constexpr int kInnerLoop = 0b10;
    const Field k = text.loop(gemm.k_tiles);
    text.add(
        {.op = Op::mmp, .f0 = k * pitch, .f2 = kInnerLoop, .f3 = n * pitch + k * tile, .nr = m});
    text.endloop();
  } else {
    // The first K tile is peeled: f2 must go 0, 1, 1, ..., which no address term can produce.
    text.add({.op = Op::mm, .f2 = 0, .f3 = n * pitch, .nr = m});
    if (gemm.k_tiles > 1) {
      const Field k = 1 + text.loop(gemm.k_tiles - 1);
      text.add({.op = Op::mm, .f0 = k * pitch, .f2 = 1, .f3 = n * pitch + k * tile, .nr = m});
      text.endloop();
    }
  }
  if (gemm.relu) text.add({.op = Op::vrelu, .nr = m});
  text.add({.op = Op::mvout, .f2 = n, .nr = m});
  text.endloop();
  return text.take();
}

}  // namespace tinytpu

// The program is the core's seven registers. Its loops are fixed, so a nest only has to match them.
#include "tandem/encoder.h"

#include <algorithm>

namespace tandem {
namespace {

/// Whether the nest's loops run M outermost, then N, then K.
bool follows_core(const Nest& nest) {
  int reached = 0;
  for (const Loop& loop : nest.loops()) {
    if (loop.spatial || loop.factor == 1) continue;
    const int place = loop.rank == Rank::M ? 0 : loop.rank == Rank::N ? 1 : 2;
    if (place < reached) return false;
    reached = place;
  }
  return true;
}

class MinimalEncoder : public Encoder {
 public:
  explicit MinimalEncoder(const KnobValues& knobs)
      : lanes_(knobs["LANES"]), largest_((1 << knobs["SIZE_BITS"]) - 1) {}

  [[nodiscard]] Tile tile() const override { return {.k = 1, .n = lanes_}; }

  [[nodiscard]] std::vector<Cause> causes() const override {
    return {{"workload", "the core computes only int8 GEMMs with a saturated result"},
            {"size", "a size or a pitch does not fit in SIZE_BITS bits"},
            {"order", "the core's loops run M, then N, then K"}};
  }

  [[nodiscard]] Answer encode(const Workload& workload, const Layout& layout,
                              const Nest& nest) const override {
    if (!workload.is_plain_gemm()) return std::unexpected(Refusal{.cause = "workload"});
    const std::array<int64_t, 7> registers{workload.m(),   workload.k,     workload.n,
                                           layout.a_pitch, layout.b_pitch, layout.c_pitch,
                                           workload.relu};
    if (const int64_t needed = std::ranges::max(registers); needed > largest_) {
      return std::unexpected(Refusal{.cause = "size", .needed = needed, .limit = largest_});
    }
    if (!follows_core(nest)) return std::unexpected(Refusal{.cause = "order"});

    Program program{.issues = 1};
    for (const int64_t value : registers) {
      for (int shift = 0; shift < 32; shift += 8) program.image.push_back(value >> shift);
    }
    return program;
  }

 private:
  int lanes_;
  int64_t largest_;
};

}  // namespace

std::unique_ptr<Encoder> make_encoder(const KnobValues& knobs) {
  return std::make_unique<MinimalEncoder>(knobs);
}

}  // namespace tandem

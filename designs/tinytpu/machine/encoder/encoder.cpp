// TinyTPU's side of tandem/encoder.h. Every program, whatever wrote it, passes one validator.
#include "tandem/encoder.h"

#include "assembly.h"
#include "gemm.h"
#include "image.h"
#include "refused.h"
#include "validator.h"

namespace tinytpu {
namespace {

using tandem::Answer;
using tandem::Layout;
using tandem::Workload;

class TinyTpuEncoder final : public tandem::Encoder {
 public:
  explicit TinyTpuEncoder(const tandem::KnobValues& knobs) : machine_(knobs) {}

  [[nodiscard]] tandem::Tile tile() const override { return {machine_.lanes, machine_.lanes}; }

  [[nodiscard]] std::vector<tandem::Cause> causes() const override {
    return {
        {"shape", "not an int8 GEMM whose sides are multiples of T, up to MAXDIM"},
        {"intrinsic", "the innermost loops are not up to 127 rows against a T by T tile"},
        {"acc-peel", "only a single, innermost K loop can have its first trip peeled to overwrite"},
        {"emitter", "an M loop is inside an N loop, which the encoder does not emit"},
        {"loop-depth", "loops nest deeper than the LOOP_DEPTH frames of the loop stack"},
        {"agu-terms", "an instruction needs more than AGU_TERMS address terms"},
        {"accumulator-raw-distance", "a sum is read fewer than AR_RAW_DIST steps after its write"},
        {"imem", "the program does not fit the instruction memory of MAX_STATIC slots"},
        {"other", "another rule of the validator is broken, such as a row outside its memory"},
    };
  }

  [[nodiscard]] Answer encode(const Workload& workload, const Layout& /*layout*/,
                              const tandem::Nest& nest) const override {
    if (!can_run(workload)) return refusal("shape");
    if (const char* cause = obstacle_to(machine_, nest)) return refusal(cause);
    return checked([&] { return gemm_from_nest(machine_, gemm_of(workload), nest); });
  }

  [[nodiscard]] Answer hand_written(const Workload& workload,
                                    const Layout& /*layout*/) const override {
    if (!can_run(workload)) return refusal("shape");
    return checked([&] { return hand_written_gemm(machine_, gemm_of(workload)); });
  }

  [[nodiscard]] Answer assemble(std::string_view text) const override {
    return checked([&] { return parse_assembly(text); });
  }

  [[nodiscard]] std::string listing(std::span<const uint8_t> image) const override {
    const std::vector<uint64_t> words = words_of(image);
    std::string lines = print_assembly(unpack_text(machine_, words)) + "# header";
    for (size_t i = 0; i < kHeaderWords && i < words.size(); ++i) {
      lines += " " + std::to_string(words[i]);
    }
    return lines + "\n";
  }

 private:
  static Answer refusal(const char* cause) {
    return std::unexpected(tandem::Refusal{.cause = cause});
  }

  [[nodiscard]] bool can_run(const Workload& workload) const {
    const auto fits = [&](int64_t side) {
      return side <= machine_.max_dim && side % machine_.lanes == 0;
    };
    return workload.is_plain_gemm() && fits(workload.m()) && fits(workload.k) && fits(workload.n);
  }

  [[nodiscard]] Gemm gemm_of(const Workload& workload) const {
    return {.m = static_cast<int>(workload.m()),
            .k_tiles = workload.k / machine_.lanes,
            .n_tiles = workload.n / machine_.lanes,
            .relu = workload.relu};
  }

  [[nodiscard]] Answer checked(const auto& write_text) const {
    try {
      const Text text = write_text();
      const Totals totals = validate(machine_, text);
      return tandem::Program{.image = pack_image(machine_, text, totals), .issues = totals.issues};
    } catch (const Refused& refused) {
      return std::unexpected(refused.refusal);
    }
  }

  Machine machine_;
};

}  // namespace
}  // namespace tinytpu

std::unique_ptr<tandem::Encoder> tandem::make_encoder(const KnobValues& knobs) {
  return std::make_unique<tinytpu::TinyTpuEncoder>(knobs);
}

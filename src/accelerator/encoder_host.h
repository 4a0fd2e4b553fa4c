#pragma once

#include <functional>

#include "accelerator/candidate.h"
#include "accelerator/service.h"
#include "runtime/encoder_protocol.h"

namespace tandem {

/// A candidate's encoder, built. It may be shared between threads.
struct BuiltEncoder {
  CacheEntry build;
  KnobValues knobs;
};

[[nodiscard]] BuiltEncoder build_encoder(const Cache& cache, const Candidate& candidate);

/// A conversation with an encoder's process, on one thread. Nothing it says is trusted: a crash, a
/// passed limit or a malformed reply throws Rejected, and is never counted as a refusal.
class EncoderSession {
 public:
  explicit EncoderSession(BuiltEncoder encoder);

  [[nodiscard]] const BuiltEncoder& encoder() const { return encoder_; }
  [[nodiscard]] Tile tile() const { return tile_; }
  [[nodiscard]] const std::vector<Cause>& causes() const { return causes_; }

  /// Gets a nest's position, its answer with relu off, and the one that decides its fate: the
  /// answer with relu on if that was asked for and reached, or else the same one again.
  using Visit =
      std::function<void(size_t position, const AnswerView& plain, const AnswerView& last)>;

  void encode(const Workload& workload, const Layout& layout, bool with_relu,
              const std::vector<Nest>& nests, const Visit& visit);

  [[nodiscard]] Answer hand_written(const Workload& workload, const Layout& layout);
  [[nodiscard]] Answer assemble(const std::string& text);
  [[nodiscard]] std::string listing(const std::vector<uint8_t>& image);

  /// A refusal in words, with what the encoder says its cause means.
  [[nodiscard]] std::string explain(const Refusal& refusal) const;

 private:
  void start();
  void ask(wire::Writer& request, size_t questions, const std::function<void(wire::Reader&)>& read);
  [[nodiscard]] Answer ask_for_answer(wire::Writer& request);

  BuiltEncoder encoder_;
  std::optional<Service> process_;
  size_t questions_ = 0;
  bool greeted_ = false;
  Tile tile_;
  std::vector<Cause> causes_;
};

/// "imem (needs 58, the machine has 32): ..."
[[nodiscard]] std::string describe(const Refusal& refusal, std::string_view meaning = "");

/// 8-byte words in a program's image.
[[nodiscard]] inline uint64_t words_in(size_t image_bytes) { return (image_bytes + 7) / 8; }

}  // namespace tandem

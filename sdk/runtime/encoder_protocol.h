// What Tandem asks of an encoder's process. The first request holds the knob values, and its reply
// the tile and the causes. Each later one starts with its kind.
#pragma once

#include "runtime/wire.h"
#include "tandem/encoder.h"

namespace tandem {

enum class EncoderRequest : uint8_t {
  /// Workload, layout, whether to try relu, nests. For each nest: its answer with relu off, and
  /// then, if that was a program and relu is wanted, its answer with relu on.
  nests,
  hand_written,  ///< workload, layout: an answer
  assemble,      ///< text: an answer
  listing,       ///< image: text
};

template <typename Stream>
void fields(Stream& stream, Cause& cause) {
  stream(cause.name, cause.meaning);
}

/// An answer is a byte that says whether it is a program, and then the fields of one or the other.
inline void write_answer(wire::Writer& reply, const Answer& answer) {
  if (answer) {
    reply(uint8_t{1}, answer->issues, answer->image);
  } else {
    const Refusal& refusal = answer.error();
    reply(uint8_t{0}, refusal.needed, refusal.limit, refusal.cause, refusal.detail);
  }
}

/// An answer that still lies in its message.
struct AnswerView {
  explicit AnswerView(wire::Reader& reply) : encoded(reply.next<uint8_t>() != 0) {
    if (encoded) {
      reply(issues);
      image = reply.view();
    } else {
      reply(needed, limit);
      cause = reply.view();
      detail = reply.view();
    }
  }

  [[nodiscard]] Program program() const { return {{image.begin(), image.end()}, issues}; }
  [[nodiscard]] Refusal refusal() const {
    return {std::string(cause), needed, limit, std::string(detail)};
  }

  bool encoded;
  int64_t issues = 0, needed = 0, limit = 0;
  std::string_view image, cause, detail;
};

}  // namespace tandem

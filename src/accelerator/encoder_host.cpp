#include "accelerator/encoder_host.h"

#include "accelerator/rejection.h"
#include "core/text.h"

namespace tandem {
namespace {

// A process's CPU limit cannot be renewed, so each answers only so many questions.
constexpr size_t kQuestionsPerProcess = 100'000;
constexpr Limits kEncoderLimits{.cpu_seconds = 10,
                                .memory_bytes = size_t{2} << 30,
                                .file_bytes = size_t{1} << 20,
                                .output_bytes = size_t{256} << 20,
                                .idle_seconds = 10};
constexpr int32_t kMaxTileSide = 1024;

}  // namespace

BuiltEncoder build_encoder(const Cache& cache, const Candidate& candidate) {
  return {build_service(cache, "encoder", candidate.encoder, candidate.folder / "encoder"),
          candidate.knobs};
}

EncoderSession::EncoderSession(BuiltEncoder encoder) : encoder_(std::move(encoder)) {
  start();
  if (std::min(tile_.k, tile_.n) < 1 || std::max(tile_.k, tile_.n) > kMaxTileSide) {
    reject("the encoder declares a {} by {} tile; each side must be 1 to {}", tile_.k, tile_.n,
           kMaxTileSide);
  }
}

void EncoderSession::start() {
  process_.emplace(encoder_.build.folder / "encoder", kEncoderLimits);
  questions_ = 0;
  ask(wire::Writer()(encoder_.knobs.values), 0, [&](wire::Reader& reply) {
    const auto tile = reply.next<Tile>();
    // Only the first process's word counts, so that the mapspace cannot shift.
    if (!std::exchange(greeted_, true)) {
      tile_ = tile;
      reply(causes_);
    }
  });
}

void EncoderSession::ask(wire::Writer& request, size_t questions,
                         const std::function<void(wire::Reader&)>& read) {
  if (questions_ > kQuestionsPerProcess) start();
  questions_ += questions;
  try {
    process_->send(request);
    wire::Reader reply = process_->receive();
    read(reply);
  } catch (const Service::Died& death) {
    reject("the encoder {}", death.what());
  } catch (const wire::Malformed&) {
    reject("the encoder wrote something other than an answer");
  }
}

void EncoderSession::encode(const Workload& workload, const Layout& layout, bool with_relu,
                            const std::vector<Nest>& nests, const Visit& visit) {
  ask(wire::Writer()(EncoderRequest::nests, workload, layout, with_relu, nests), nests.size(),
      [&](wire::Reader& reply) {
        for (size_t position = 0; position < nests.size(); ++position) {
          const AnswerView plain(reply);
          visit(position, plain, plain.encoded && with_relu ? AnswerView(reply) : plain);
        }
      });
}

Answer EncoderSession::ask_for_answer(wire::Writer& request) {
  Answer answer;
  ask(request, 1, [&](wire::Reader& reply) {
    const AnswerView view(reply);
    if (view.encoded) {
      answer = view.program();
    } else {
      answer = std::unexpected(view.refusal());
    }
  });
  return answer;
}

Answer EncoderSession::hand_written(const Workload& workload, const Layout& layout) {
  return ask_for_answer(wire::Writer()(EncoderRequest::hand_written, workload, layout));
}

Answer EncoderSession::assemble(const std::string& text) {
  return ask_for_answer(wire::Writer()(EncoderRequest::assemble, text));
}

std::string EncoderSession::listing(const std::vector<uint8_t>& image) {
  std::string text;
  ask(wire::Writer()(EncoderRequest::listing, image), 1, [&](wire::Reader& reply) { reply(text); });
  return text;
}

std::string EncoderSession::explain(const Refusal& refusal) const {
  const auto known = std::ranges::find(causes_, refusal.cause, &Cause::name);
  return describe(refusal, known == causes_.end() ? "" : known->meaning);
}

std::string describe(const Refusal& refusal, std::string_view meaning) {
  std::string text = excerpt(refusal.cause, 100);
  if (refusal.needed != refusal.limit) {
    text += fmt::format(" (needs {}, the limit is {})", refusal.needed, refusal.limit);
  }
  const std::string_view words = refusal.detail.empty() ? meaning : refusal.detail;
  return words.empty() ? text : fmt::format("{}: {}", text, excerpt(words, 1000));
}

}  // namespace tandem

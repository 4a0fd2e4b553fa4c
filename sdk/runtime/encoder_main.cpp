// The main program of every encoder: it answers Tandem's requests with the machine's Encoder.
#include "runtime/encoder_protocol.h"
#include "runtime/serve.h"

namespace tandem {
namespace {

void encode_nests(const Encoder& encoder, wire::Reader& request, wire::Writer& reply) {
  auto plain = request.next<Workload>();
  const auto layout = request.next<Layout>();
  const auto with_relu = request.next<bool>();
  Workload rectified = plain;
  plain.relu = false;
  rectified.relu = true;
  for (auto left = request.next<uint32_t>(); left > 0; --left) {
    const auto nest = request.next<Nest>();
    const Answer answer = encoder.encode(plain, layout, nest);
    write_answer(reply, answer);
    if (answer && with_relu) write_answer(reply, encoder.encode(rectified, layout, nest));
  }
}

void answer(const Encoder& encoder, wire::Reader& request, wire::Writer& reply) {
  switch (request.next<EncoderRequest>()) {
    case EncoderRequest::nests:
      encode_nests(encoder, request, reply);
      break;
    case EncoderRequest::hand_written: {
      const auto workload = request.next<Workload>();
      write_answer(reply, encoder.hand_written(workload, request.next<Layout>()));
      break;
    }
    case EncoderRequest::assemble:
      write_answer(reply, encoder.assemble(request.view()));
      break;
    case EncoderRequest::listing:
      reply(encoder.listing(request.next<std::vector<uint8_t>>()));
      break;
  }
}

void serve(std::FILE* replies) {
  KnobValues knobs;
  wire::read_request().value()(knobs.values);
  const std::unique_ptr<Encoder> encoder = make_encoder(knobs);
  wire::write_reply(wire::Writer()(encoder->tile(), encoder->causes()), replies);
  while (auto request = wire::read_request()) {
    wire::Writer reply;
    answer(*encoder, *request, reply);
    wire::write_reply(reply, replies);
  }
}

}  // namespace
}  // namespace tandem

int main() { return tandem::serve_on_stdio(tandem::serve); }

// The main program of every design's reference.
#include "runtime/reference_protocol.h"
#include "runtime/serve.h"

int main() {
  using namespace tandem;
  return serve_on_stdio([](std::FILE* replies) {
    KnobValues contract;
    uint64_t seed = 0;
    wire::read_request().value()(contract.values, seed);
    wire::write_reply(wire::Writer()(stress_cases(contract, seed)), replies);
  });
}

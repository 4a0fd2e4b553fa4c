// A reference's process gets one request, the contract knobs and a seed, and replies with its
// cases.
#pragma once

#include "runtime/wire.h"
#include "tandem/reference.h"

namespace tandem {

template <typename Stream>
void fields(Stream& stream, StressCase& entry) {
  stream(entry.name, entry.text, entry.workload, entry.fill, entry.a, entry.b, entry.c,
         entry.expected_c, entry.must_refuse);
}

}  // namespace tandem

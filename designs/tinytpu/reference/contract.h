// The contract knobs: all that the reference knows about the machine under test.
#pragma once

#include <algorithm>

#include "tandem/knobs.h"

namespace reference {

struct Contract {
  explicit Contract(const tandem::KnobValues& knobs)
      : t(knobs["T"]),
        dim(knobs["MAXDIM"]),
        spad_rows(knobs["SPAD_ROWS"]),
        vr_rows(knobs["VR_ROWS"]),
        ar_rows(knobs["AR_ROWS"]),
        loop_depth(knobs["LOOP_DEPTH"]),
        terms(knobs["AGU_TERMS"]),
        distance(std::min(knobs["AR_RAW_DIST"], t)),
        slots(knobs["MAX_STATIC"]) {}

  int t;
  int dim;
  int spad_rows;
  int vr_rows;
  int ar_rows;
  int loop_depth;
  int terms;
  int distance;
  int slots;

  [[nodiscard]] int blocks() const { return dim / t; }
};

}  // namespace reference

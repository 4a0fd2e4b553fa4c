// The knobs that decide which programs the machine can run.
#pragma once

#include <algorithm>

#include "tandem/knobs.h"

namespace tinytpu {

struct Machine {
  explicit Machine(const tandem::KnobValues& knobs)
      : lanes(knobs["T"]),
        max_dim(knobs["MAXDIM"]),
        spad_rows(knobs["SPAD_ROWS"]),
        vr_rows(knobs["VR_ROWS"]),
        ar_rows(knobs["AR_ROWS"]),
        loop_depth(knobs["LOOP_DEPTH"]),
        agu_terms(knobs["AGU_TERMS"]),
        raw_distance(std::min(knobs["AR_RAW_DIST"], lanes)),
        max_static(knobs["MAX_STATIC"]),
        predicated_acc(knobs["PREDICATED_ACC"] != 0),
        overlap_loads(knobs["OVERLAP_LOADS"] != 0) {}

  int lanes;
  int max_dim;
  int spad_rows;
  int vr_rows;
  int ar_rows;
  int loop_depth;
  int agu_terms;
  int raw_distance;
  int max_static;
  bool predicated_acc;
  bool overlap_loads;

  /// Bits of one address term: a target of 4, a level of 3, and the stride.
  [[nodiscard]] int term_bits() const { return agu_terms <= 3 ? 19 : 64 / agu_terms; }

  /// As in a field, the top bit of a stride must be 0.
  [[nodiscard]] int max_stride() const { return (1 << (term_bits() - 8)) - 1; }
};

}  // namespace tinytpu

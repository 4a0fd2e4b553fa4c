// How any step of the encoder gives up on a program. encoder.cpp turns it into an answer.
#pragma once

#include <exception>
#include <string>
#include <utility>

#include "tandem/encoder.h"

namespace tinytpu {

struct Refused : std::exception {
  explicit Refused(tandem::Refusal why) : refusal(std::move(why)) {}

  tandem::Refusal refusal;
};

/// Refuses under the cause `other` unless the rule holds.
inline void require(bool holds, const char* breach) {
  if (!holds) throw Refused({.cause = "other", .detail = breach});
}

/// Refuses if a program needs more of something than the machine has.
inline void require_within(int64_t needed, int64_t limit, const char* cause, const char* breach) {
  if (needed > limit) {
    throw Refused({.cause = cause, .needed = needed, .limit = limit, .detail = breach});
  }
}

}  // namespace tinytpu

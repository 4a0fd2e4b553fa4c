#pragma once

#include <string>

#include "core/error.h"

namespace tandem::grid {

/// The message of the error that `work` throws, or "accepted".
template <class Error = InputError, class Work>
std::string refusal_of(Work work) {
  try {
    static_cast<void>(work());
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace tandem::grid

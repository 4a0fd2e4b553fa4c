#pragma once

#include <unistd.h>

#include <cstdio>
#include <exception>

namespace tandem {

/// The body of a child's main. `serve` gets the stream for replies, while stdout is sent to stderr
/// so that a debugging print cannot garble them. An exception's message is the failure's reason.
template <typename Serve>
int serve_on_stdio(Serve serve) {
  std::FILE* replies = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  try {
    serve(replies);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

}  // namespace tandem

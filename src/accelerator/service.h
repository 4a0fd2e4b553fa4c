#pragma once

#include "core/cache.h"
#include "core/process.h"
#include "runtime/wire.h"

namespace tandem {

/// Compiles a folder's .cpp files with the runtime of `kind`, "encoder" or "reference", into a
/// program of that name. Throws Rejected at `build` with the compiler's own message.
[[nodiscard]] CacheEntry build_service(const Cache& cache, const std::string& kind,
                                       const FileTree& sources, const fs::path& shown_folder);

/// A built encoder, reference or simulator, running in the sandbox and answering messages. It sees
/// only its own folder. It must be used and destroyed on the thread that made it.
class Service {
 public:
  /// The program has ended or broken the protocol. The message says how, with what it printed.
  struct Died : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  Service(const fs::path& program, const Limits& limits,
          const std::vector<fs::path>& writable = {});

  void send(wire::Writer& request) { child_.send(request.message()); }

  /// The reply to the oldest unanswered request. Throws Died.
  [[nodiscard]] wire::Reader receive();

 private:
  size_t max_reply_bytes_;
  Child child_;
};

}  // namespace tandem

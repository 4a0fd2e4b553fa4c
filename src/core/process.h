#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/process_group.h"

namespace tandem {

/// What a child may use; 0 is no limit. Only `wall_seconds` depends on how busy the machine is.
struct Limits {
  int cpu_seconds = 0;                     ///< with its descendants
  size_t memory_bytes = 0;                 ///< address space of each process
  size_t file_bytes = 0;                   ///< of each file written
  size_t output_bytes = size_t{64} << 20;  ///< unread stdout, and stderr
  int idle_seconds = 0;                    ///< awaited, yet neither running nor ready to run
  double wall_seconds = 0;
};

/// A program to run, with no shell. It inherits no environment variable and no open file.
struct Invocation {
  std::vector<std::string> argv;  ///< argv[0] is a path; PATH is not searched
  fs::path folder;                ///< the working directory; empty for Tandem's own
  std::map<std::string, std::string> environment;
  Limits limits;
};

/// How a child ended, and what it printed.
struct Outcome {
  int status = 0;        ///< the exit status, or 128 plus the signal
  std::string exceeded;  ///< the limit that ended it, in words; empty if none did
  std::string out;
  std::string err;

  [[nodiscard]] bool ok() const { return status == 0 && exceeded.empty(); }

  /// "exited with status 1", "was killed by SIGSEGV", "ran past its 20 s of CPU time"
  [[nodiscard]] std::string ending() const;
};

/// A running child in a process group of its own, which ends with Tandem, even by `kill -9`, and
/// with the thread that started it. Once this object is gone, so is all of a sandboxed child.
/// Every wait throws Interrupted when this thread's work should stop.
class Child {
 public:
  /// Throws ToolError if the program cannot be started.
  explicit Child(const Invocation& invocation);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Queues bytes for the child's stdin. They flow while the calls below wait.
  void send(std::string_view bytes);

  /// The next `count` bytes of stdout, or nothing if it ends first.
  [[nodiscard]] std::optional<std::string> receive(size_t count);

  /// The next line of stdout without its newline, or nothing if it ends first.
  [[nodiscard]] std::optional<std::string> receive_line();

  /// Closes stdin once all is sent, and waits for the end. `out` is what was not received.
  [[nodiscard]] Outcome finish();

 private:
  void pump_until(const std::function<bool()>& done);
  void transfer();
  void enforce_limits();
  [[nodiscard]] std::string take(size_t count);

  using Clock = std::chrono::steady_clock;

  Limits limits_;
  ProcessGroup group_;
  pid_t pid_ = -1;
  Descriptor in_, out_, err_, exit_;
  std::string unsent_;
  size_t sent_ = 0, received_ = 0;
  bool closing_ = false;
  Outcome outcome_;
  Clock::time_point started_ = Clock::now(), idle_checked_ = started_;
  int idle_seconds_ = 0;
};

/// Runs a program to its end.
[[nodiscard]] Outcome run(const Invocation& invocation, std::string_view input = {});

}  // namespace tandem

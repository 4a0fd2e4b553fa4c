#pragma once

#include <sys/types.h>

#include <array>

#include "core/files.h"

namespace tandem {

struct Invocation;

/// A process group that is killed with this object, or with Tandem however that ends.
///
/// Its leader is a shell that waits for the end of a pipe from Tandem, and then kills the group.
/// The kernel's own means are not enough: a sandbox asks for its parent's death signal only once it
/// is set up, and as the init of its namespace it ignores a signal that comes from a pipe.
class ProcessGroup {
 public:
  ProcessGroup();
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup();

  /// Starts a program in the group, with these standard streams and no terminal. It also ends with
  /// this thread. Throws ToolError if it cannot be started.
  [[nodiscard]] pid_t start(const Invocation& invocation, std::array<int, 3> streams) const;

  [[nodiscard]] pid_t id() const { return leader_; }
  void kill() const;

 private:
  Descriptor lifeline_;
  pid_t leader_ = 0;  // to setpgid(), a new group
};

/// A child that another thread is starting briefly has a copy of every open file, and a program
/// that is open for writing cannot be run. So call this between writing a program and running it.
void wait_for_starting_children();

}  // namespace tandem

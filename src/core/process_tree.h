#pragma once

#include <sys/types.h>

#include <cstdint>

#include "core/files.h"

namespace tandem {

/// What a process and its descendants are doing.
struct TreeUsage {
  bool active = false;  ///< a thread is running, ready to, or waiting for the disk
  int64_t cpu_ticks = 0;
};

[[nodiscard]] TreeUsage tree_usage(pid_t root);

/// A handle that becomes readable when the process ends, and never passes to another process.
[[nodiscard]] Descriptor watch_process(pid_t pid);

/// Kills an unreaped child, its process group and its descendants, and returns once the child and
/// those descendants have ended. A sandbox's processes are in another group, and would linger.
void end_tree(pid_t root);

}  // namespace tandem

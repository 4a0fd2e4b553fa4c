#pragma once

#include <sys/types.h>

#include <cstdint>

#include "core/process_group.h"

namespace tandem {

/// What a process and its descendants are doing.
struct TreeUsage {
  bool active = false;  ///< a thread is running, ready to, or waiting for the disk
  int64_t cpu_ticks = 0;
};

[[nodiscard]] TreeUsage tree_usage(pid_t root);

/// A handle that becomes readable when the process ends, and never passes to another process.
[[nodiscard]] Descriptor watch_process(pid_t pid);

/// Kills a child's group, and returns once the child and its descendants in that group have ended.
/// A sandbox's init is one of them, and ends only after all else in the sandbox.
void end_tree(pid_t root, const ProcessGroup& group);

}  // namespace tandem

#include "core/process_tree.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <fstream>
#include <iterator>
#include <ranges>
#include <sstream>

namespace tandem {
namespace {

/// Only a process that left the group just before it was killed takes this long.
constexpr int kMillisecondsToEnd = 10'000;

fs::path folder_of_process(pid_t pid) { return fmt::format("/proc/{}", pid); }

/// The folders of a process's threads; none if it has gone.
std::vector<fs::path> threads_of(pid_t pid) {
  std::vector<fs::path> threads;
  std::error_code gone;
  for (auto task = fs::directory_iterator(folder_of_process(pid) / "task", gone);
       task != fs::end(task); task.increment(gone)) {
    threads.push_back(task->path());
  }
  return threads;
}

/// `root` and every process below it.
std::vector<pid_t> process_tree(pid_t root) {
  std::vector<pid_t> tree{root};
  for (size_t next = 0; next < tree.size(); ++next) {
    for (const fs::path& thread : threads_of(tree[next])) {
      std::ifstream children(thread / "children");
      for (pid_t child = 0; children >> child;) tree.push_back(child);
    }
  }
  return tree;
}

/// The fields of a `stat` file from the third, the state, on; none if its task has gone.
std::vector<std::string> stat_fields(const fs::path& folder) {
  std::string stat;
  std::getline(std::ifstream(folder / "stat"), stat);
  std::istringstream fields(stat.substr(stat.rfind(')') + 1));
  return {std::istream_iterator<std::string>(fields), {}};
}

}  // namespace

TreeUsage tree_usage(pid_t root) {
  TreeUsage usage;
  for (const pid_t pid : process_tree(root)) {
    // Fields 14 to 17: user and system time, its own and that of the children it has waited for.
    for (const std::string& ticks :
         stat_fields(folder_of_process(pid)) | std::views::drop(11) | std::views::take(4)) {
      usage.cpu_ticks += std::stoll(ticks);
    }
    for (const fs::path& thread : threads_of(pid)) {
      const auto fields = stat_fields(thread);
      usage.active |= !fields.empty() && (fields[0] == "R" || fields[0] == "D");
    }
  }
  return usage;
}

Descriptor watch_process(pid_t pid) { return Descriptor(int(syscall(SYS_pidfd_open, pid, 0))); }

void end_tree(pid_t root, const ProcessGroup& group) {
  // A process that has died no longer lists its children, so all are found first.
  std::vector<Descriptor> members;
  for (const pid_t pid : process_tree(root)) {
    if (Descriptor handle = watch_process(pid); handle && getpgid(pid) == group.id()) {
      members.push_back(std::move(handle));
    }
  }
  group.kill();
  for (const Descriptor& member : members) {
    pollfd ended{.fd = member.get(), .events = POLLIN};
    TEMP_FAILURE_RETRY(poll(&ended, 1, kMillisecondsToEnd));
  }
}

}  // namespace tandem

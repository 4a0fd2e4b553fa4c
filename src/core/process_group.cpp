#include "core/process_group.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <mutex>
#include <shared_mutex>

#include "core/error.h"
#include "core/process.h"

namespace tandem {
namespace {

/// Shared by the threads that are starting a child.
std::shared_mutex starting;

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

void set_limit(int resource, rlim_t soft, rlim_t hard) {
  const rlimit limit{.rlim_cur = soft, .rlim_max = hard};
  if (soft != 0 || resource == RLIMIT_CORE) setrlimit(resource, &limit);
}

/// Runs between vfork and exec, so it makes only system calls. Returns the error number.
int become(const Invocation& invocation, char** argv, char** envp, std::array<int, 3> streams,
           pid_t group) {
  // It joins while it still has a copy of the lifeline, so the leader cannot miss it.
  if (setpgid(0, group) != 0) return errno;
  const bool is_leader = group == 0;
  if (!is_leader) prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int number = 0; number < 3; ++number) dup2(streams[size_t(number)], number);
  close_range(3, ~0U, 0);
  // With Tandem's terminal, it could type commands into the user's shell.
  const int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (terminal >= 0 && ioctl(terminal, TIOCNOTTY) != 0) return errno;
  std::signal(SIGPIPE, SIG_DFL);
  const Limits& limits = invocation.limits;
  set_limit(RLIMIT_CORE, 0, 0);
  set_limit(RLIMIT_CPU, rlim_t(limits.cpu_seconds), rlim_t(limits.cpu_seconds) + 1);
  set_limit(RLIMIT_AS, limits.memory_bytes, limits.memory_bytes);
  set_limit(RLIMIT_FSIZE, limits.file_bytes, limits.file_bytes);
  if (invocation.folder.empty() || chdir(invocation.folder.c_str()) == 0) {
    execve(argv[0], argv, envp);
  }
  return errno;
}

/// posix_spawn cannot set limits, and fork would copy the page tables of a large grid run.
[[gnu::noinline]] pid_t spawn(const Invocation& invocation, char** argv, char** envp,
                              std::array<int, 3> streams, pid_t group) {
  const std::shared_lock lock(starting);
  volatile int error = 0;
  const pid_t pid = vfork();  // NOLINT(bugprone-unsafe-functions)
  if (pid == 0) {
    error = become(invocation, argv, envp, streams, group);
    _exit(127);
  }
  if (pid < 0) error = errno;
  if (error == 0) return pid;
  if (pid > 0) waitpid(pid, nullptr, 0);
  tool_failed("cannot start {}: {}", invocation.argv.front(), std::strerror(error));
}

}  // namespace

ProcessGroup::ProcessGroup() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    tool_failed("cannot start a program: {}", std::strerror(errno));
  }
  const Descriptor theirs(ends[0]);
  lifeline_ = Descriptor(ends[1]);
  leader_ = start({.argv = {"/bin/sh", "-c", "read line; kill -s KILL 0"}},
                  {theirs.get(), theirs.get(), theirs.get()});
}

ProcessGroup::~ProcessGroup() {
  kill();
  waitpid(leader_, nullptr, 0);
}

pid_t ProcessGroup::start(const Invocation& invocation, std::array<int, 3> streams) const {
  std::vector<std::string> variables;
  variables.reserve(invocation.environment.size());
  for (const auto& [name, value] : invocation.environment) {
    variables.push_back(fmt::format("{}={}", name, value));
  }
  return spawn(invocation, c_strings(invocation.argv).data(), c_strings(variables).data(), streams,
               leader_);
}

// The leader is reaped only after this, so its id cannot have passed to another group.
void ProcessGroup::kill() const { ::kill(-leader_, SIGKILL); }

void wait_for_starting_children() { const std::scoped_lock lock(starting); }

}  // namespace tandem

#include "core/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "core/error.h"
#include "core/interrupt.h"
#include "core/process_tree.h"

namespace tandem {
namespace {

/// Our end and the child's end of one of its standard streams.
struct Stream {
  Descriptor ours, theirs;
};

/// Stdin is a socket, because only a socket can be written without risking SIGPIPE.
Stream open_stream(bool input, const std::string& program) {
  std::array<int, 2> ends{};
  if ((input ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
             : pipe2(ends.data(), O_CLOEXEC)) != 0) {
    tool_failed("cannot start {}: {}", program, std::strerror(errno));
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void drain(Descriptor& stream, std::string& into) {
  std::array<char, 65536> buffer;
  const ssize_t got = read(stream.get(), buffer.data(), buffer.size());
  if (got > 0) {
    into.append(buffer.data(), size_t(got));
  } else if (got == 0 || errno != EINTR) {
    stream = Descriptor();
  }
}

}  // namespace

std::string Outcome::ending() const {
  if (!exceeded.empty()) return "ran past its " + exceeded;
  const char* signal = status > 128 ? sigabbrev_np(status - 128) : nullptr;
  return signal != nullptr ? fmt::format("was killed by SIG{}", signal)
                           : fmt::format("exited with status {}", status);
}

Child::Child(const Invocation& invocation) : limits_(invocation.limits) {
  check_interrupt();
  const std::string& program = invocation.argv.front();
  Stream in = open_stream(true, program);
  Stream out = open_stream(false, program);
  Stream err = open_stream(false, program);
  pid_ = group_.start(invocation, {in.theirs.get(), out.theirs.get(), err.theirs.get()});
  in_ = std::move(in.ours);
  out_ = std::move(out.ours);
  err_ = std::move(err.ours);
  exit_ = watch_process(pid_);
}

Child::~Child() {
  if (pid_ < 0) return;
  end_tree(pid_, group_);
  waitpid(pid_, nullptr, 0);
}

void Child::send(std::string_view bytes) {
  unsent_.erase(0, std::exchange(sent_, 0)).append(bytes);
}

void Child::transfer() {
  const bool sending = sent_ < unsent_.size();
  if (closing_ && !sending) in_ = Descriptor();
  std::array<pollfd, 4> watched{{{sending ? in_.get() : -1, POLLOUT, 0},
                                 {out_.get(), POLLIN, 0},
                                 {err_.get(), POLLIN, 0},
                                 {exit_.get(), POLLIN, 0}}};
  const int ready = poll(watched.data(), watched.size(), 50);
  if (watched[0].revents != 0) {
    const ssize_t taken = ::send(in_.get(), unsent_.data() + sent_, unsent_.size() - sent_,
                                 MSG_DONTWAIT | MSG_NOSIGNAL);
    if (taken >= 0) {
      sent_ += size_t(taken);
    } else if (errno != EAGAIN) {
      in_ = Descriptor();
    }
  }
  if (watched[1].revents != 0) drain(out_, outcome_.out);
  if (watched[2].revents != 0) drain(err_, outcome_.err);
  if (watched[3].revents != 0) {
    exit_ = Descriptor();
    group_.kill();
  }
  // A daemon that left the group may hold the pipes open for ever.
  if (ready == 0 && !exit_) out_ = Descriptor(), err_ = Descriptor();
}

void Child::enforce_limits() {
  const auto now = Clock::now();
  TreeUsage usage;
  const bool watched = limits_.idle_seconds != 0 || limits_.cpu_seconds != 0;
  if (watched && now - idle_checked_ >= std::chrono::seconds(1)) {
    idle_checked_ = now;
    usage = tree_usage(pid_);
    idle_seconds_ += int(!usage.active);
  }
  if (limits_.output_bytes != 0 &&
      std::max(outcome_.out.size() - received_, outcome_.err.size()) > limits_.output_bytes) {
    outcome_.exceeded = fmt::format("{} MiB of output", limits_.output_bytes >> 20);
  } else if (limits_.idle_seconds != 0 && idle_seconds_ > limits_.idle_seconds) {
    outcome_.exceeded = fmt::format("{} s of doing nothing", limits_.idle_seconds);
  } else if (limits_.cpu_seconds != 0 &&
             usage.cpu_ticks > limits_.cpu_seconds * sysconf(_SC_CLK_TCK)) {
    outcome_.exceeded = fmt::format("{} s of CPU time", limits_.cpu_seconds);
  } else if (limits_.wall_seconds != 0 &&
             std::chrono::duration<double>(now - started_).count() > limits_.wall_seconds) {
    outcome_.exceeded = fmt::format("{:g} s of time", limits_.wall_seconds);
  } else {
    return;
  }
  end_tree(pid_, group_);
  for (Descriptor* stream : {&in_, &out_, &err_, &exit_}) *stream = Descriptor();
}

void Child::pump_until(const std::function<bool()>& done) {
  idle_seconds_ = 0;
  while (!done()) {
    check_interrupt();
    transfer();
    enforce_limits();
  }
}

std::string Child::take(size_t count) {
  std::string taken = outcome_.out.substr(received_, count);
  received_ += count;
  if (received_ > outcome_.out.size() / 2) outcome_.out.erase(0, std::exchange(received_, 0));
  return taken;
}

std::optional<std::string> Child::receive(size_t count) {
  const auto arrived = [&] { return outcome_.out.size() - received_ >= count; };
  pump_until([&] { return arrived() || !out_; });
  if (!arrived()) return std::nullopt;
  return take(count);
}

std::optional<std::string> Child::receive_line() {
  size_t end = std::string::npos;
  size_t searched = received_;
  pump_until([&] {
    end = outcome_.out.find('\n', std::exchange(searched, outcome_.out.size()));
    return end != std::string::npos || !out_;
  });
  if (end == std::string::npos) return std::nullopt;
  std::string line = take(end + 1 - received_);
  line.pop_back();
  return line;
}

Outcome Child::finish() {
  closing_ = true;
  pump_until([&] { return !exit_ && !out_ && !err_; });
  int status = 0;
  waitpid(std::exchange(pid_, -1), &status, 0);
  outcome_.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  if (outcome_.status == 128 + SIGXCPU) {
    outcome_.exceeded = fmt::format("{} s of CPU time", limits_.cpu_seconds);
  } else if (outcome_.status == 128 + SIGXFSZ) {
    outcome_.exceeded = fmt::format("{} MiB for a file", limits_.file_bytes >> 20);
  }
  outcome_.out.erase(0, received_);
  return std::move(outcome_);
}

Outcome run(const Invocation& invocation, std::string_view input) {
  Child child(invocation);
  child.send(input);
  return child.finish();
}

}  // namespace tandem

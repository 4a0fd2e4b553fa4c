#include "search/channel.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <climits>
#include <cstring>

#include "core/error.h"
#include "core/interrupt.h"

namespace tandem::search {
namespace {

void await(int descriptor, short event) {
  pollfd watched{.fd = descriptor, .events = event};
  for (check_interrupt(); poll(&watched, 1, 100) <= 0;) check_interrupt();
}

/// Makes a socket and binds or connects it. A socket's address holds only 107 bytes, so the path
/// is given by way of its open folder.
Descriptor open_socket(const fs::path& path, int (*attach)(int, const sockaddr*, socklen_t)) {
  const Descriptor folder(open(path.parent_path().c_str(), O_PATH | O_CLOEXEC));
  sockaddr_un address{.sun_family = AF_UNIX};
  fmt::format_to_n(address.sun_path, sizeof address.sun_path - 1, "/proc/self/fd/{}/{}",
                   folder.get(), path.filename().string());
  Descriptor opened(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (attach(opened.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    tool_failed("cannot open the socket {}: {}", path.string(), std::strerror(errno));
  }
  return opened;
}

}  // namespace

Channel::Channel() : in_(STDIN_FILENO), out_(STDOUT_FILENO) {}

Channel::Channel(Descriptor socket) : socket_(std::move(socket)), in_(socket_.get()), out_(in_) {}

std::string Channel::read_some() {
  if (!unread_.empty()) return std::exchange(unread_, {});
  await(in_, POLLIN);
  std::array<char, 65536> buffer;
  const ssize_t got = read(in_, buffer.data(), buffer.size());
  return {buffer.data(), size_t(std::max<ssize_t>(got, 0))};
}

std::string Channel::read_all() {
  std::string all;
  for (std::string more = read_some(); !more.empty(); more = read_some()) all += more;
  return all;
}

std::optional<std::string> Channel::read_line(size_t max_bytes) {
  std::string line;
  for (std::string more = read_some(); !more.empty(); more = read_some()) {
    const size_t end = more.find('\n');
    if (line.size() <= max_bytes) line.append(more, 0, end);
    if (end != std::string::npos) {
      unread_ = more.substr(end + 1);
      return line;
    }
  }
  return line.empty() ? std::nullopt : std::optional(line);
}

void Channel::write(std::string_view bytes) {
  const std::scoped_lock lock(writing_);
  while (!bytes.empty()) {
    await(out_, POLLOUT);
    // A pipe that polls as writable takes PIPE_BUF bytes without blocking.
    const char* const data = std::to_address(bytes.begin());
    const ssize_t taken = socket_ ? send(out_, data, bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL)
                                  : ::write(out_, data, std::min<size_t>(bytes.size(), PIPE_BUF));
    if (taken < 0 && errno != EAGAIN) return;
    bytes.remove_prefix(size_t(std::max<ssize_t>(taken, 0)));
  }
}

void Channel::end_writing() { shutdown(out_, SHUT_WR); }

Listener::Listener(const fs::path& path) : socket_(open_socket(path, bind)) {
  listen(socket_.get(), SOMAXCONN);
}

Descriptor Listener::accept() {
  await(socket_.get(), POLLIN);
  Descriptor accepted(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
  if (!accepted) tool_failed("cannot accept a connection: {}", std::strerror(errno));
  return accepted;
}

Descriptor connect_to(const fs::path& path) { return open_socket(path, connect); }

void relay_stdio(const fs::path& path) {
  Channel stdio;
  Channel server(connect_to(path));
  const auto copy = [](Channel& from, Channel& to) {
    for (std::string bytes = from.read_some(); !bytes.empty(); bytes = from.read_some()) {
      to.write(bytes);
    }
  };
  const Background requests([&] {
    copy(stdio, server);
    server.end_writing();
  });
  copy(server, stdio);
}

}  // namespace tandem::search

#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "core/files.h"

namespace tandem::search {

/// A two-way byte stream: stdin and stdout, or a local socket. Every wait throws Interrupted when
/// this thread's work should stop. One thread may read while others write.
class Channel {
 public:
  /// This process's stdin and stdout.
  Channel();
  explicit Channel(Descriptor socket);

  /// The next bytes to arrive; none at the end.
  [[nodiscard]] std::string read_some();
  [[nodiscard]] std::string read_all();

  /// The next line without its newline, or nothing at the end. Of a line longer than `max_bytes`
  /// only a longer start is kept.
  [[nodiscard]] std::optional<std::string> read_line(size_t max_bytes);

  /// Writes all of `bytes` in one piece. They are dropped if the other end has gone.
  void write(std::string_view bytes);

  /// Tells the other end of a socket that nothing more will be written.
  void end_writing();

 private:
  Descriptor socket_;
  int in_, out_;
  std::string unread_;
  std::mutex writing_;
};

/// A local socket that others connect to by its path.
class Listener {
 public:
  explicit Listener(const fs::path& path);

  /// Waits for the next connection.
  [[nodiscard]] Descriptor accept();

 private:
  Descriptor socket_;
};

/// Throws ToolError if nothing listens at `path`.
[[nodiscard]] Descriptor connect_to(const fs::path& path);

/// Joins this process's stdin and stdout to the socket at `path`, until the socket closes.
void relay_stdio(const fs::path& path);

}  // namespace tandem::search

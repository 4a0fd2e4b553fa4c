#include "core/progress.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "core/json.h"
#include "core/text.h"

namespace tandem {
namespace {

/// The process's stderr: announced lines, and below them one line for all live work.
struct StatusLine {
  std::mutex mutex;
  std::vector<const Progress*> live;
  bool enabled = false;
  bool drawn = false;
  std::jthread painter;

  void erase() {
    if (std::exchange(drawn, false)) fmt::print(stderr, "\r\033[K");
  }

  void draw() {
    if (live.empty()) return;
    std::string line;
    for (const Progress* work : live) line += (line.empty() ? "" : " | ") + work->status();
    winsize terminal{};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal);
    const size_t width = terminal.ws_col > 0 ? terminal.ws_col - 1 : 79;
    fmt::print(stderr, "\r\033[K{}", printable(line).substr(0, width));
    drawn = true;
  }

  void paint(const std::stop_token& stop) {
    std::condition_variable_any tick;
    std::unique_lock lock(mutex);
    while (!tick.wait_for(lock, stop, std::chrono::milliseconds(200),
                          [&] { return stop.stop_requested(); })) {
      draw();
    }
  }
};

StatusLine& status_line() {
  static StatusLine line;
  return line;
}

}  // namespace

void show_progress() {
  StatusLine& line = status_line();
  const std::scoped_lock lock(line.mutex);
  if (!std::exchange(line.enabled, true) && isatty(STDERR_FILENO) != 0) {
    line.painter = std::jthread([&line](const std::stop_token& stop) { line.paint(stop); });
  }
}

void announce(std::string_view line) {
  const std::scoped_lock lock(status_line().mutex);
  if (!status_line().enabled) return;
  status_line().erase();
  fmt::print(stderr, "{}\n", printable(line));
}

Progress::Progress(std::string label, uint64_t total) : label_(std::move(label)), total_(total) {
  const std::scoped_lock lock(status_line().mutex);
  status_line().live.push_back(this);
}

Progress::~Progress() {
  const std::scoped_lock lock(status_line().mutex);
  std::erase(status_line().live, this);
  status_line().erase();
}

void Progress::relabel(std::string label) {
  const std::scoped_lock lock(status_line().mutex);
  label_ = std::move(label);
}

std::string Progress::status() const {
  if (total_ == 0) return label_;
  return fmt::format("{} {}/{}", label_, with_commas(done_), with_commas(total_));
}

}  // namespace tandem

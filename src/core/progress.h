#pragma once

#include <atomic>
#include <cstdint>
#include <string>

namespace tandem {

/// Turns progress on for this process. The library is silent until a front end calls this.
void show_progress();

/// A line for people on stderr, above the progress line. Silent unless progress is on.
void announce(std::string_view line);

/// One piece of long work. While it lives, a terminal's stderr shows it on a status line.
/// Its methods are cheap and may be called from any thread.
class Progress {
 public:
  explicit Progress(std::string label, uint64_t total = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(uint64_t amount = 1) { done_.fetch_add(amount, std::memory_order_relaxed); }
  void relabel(std::string label);

  /// What the status line says about this work.
  [[nodiscard]] std::string status() const;

 private:
  std::string label_;
  uint64_t total_;
  std::atomic<uint64_t> done_ = 0;
};

}  // namespace tandem

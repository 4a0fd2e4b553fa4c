#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>

namespace tandem::search {

/// Runs `work(0)` to `work(count - 1)`, each on a thread of its own. The first exception
/// interrupts the others, and is rethrown once they have ended.
void run_workers(size_t count, const std::function<void(size_t worker)>& work);

/// Waits until `ready`, and throws Interrupted as soon as this thread's work should stop.
void wait_until(std::condition_variable& changed, std::unique_lock<std::mutex>& lock,
                const std::function<bool()>& ready);

/// The moment after which no new work starts.
class Deadline {
 public:
  /// That many seconds from now, or never.
  explicit Deadline(std::optional<double> seconds = std::nullopt) : seconds_(seconds) {}

  /// `wanted`, or the seconds that are left if they are fewer.
  [[nodiscard]] double clamp(double wanted) const;
  [[nodiscard]] bool passed() const { return clamp(1) <= 0; }

 private:
  std::optional<double> seconds_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Does something when its scope ends, however it ends.
class AtExit {
 public:
  explicit AtExit(std::function<void()> action) : action_(std::move(action)) {}
  AtExit(const AtExit&) = delete;
  AtExit& operator=(const AtExit&) = delete;
  ~AtExit() { action_(); }

 private:
  std::function<void()> action_;
};

}  // namespace tandem::search

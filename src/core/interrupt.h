#pragma once

#include <chrono>
#include <exception>
#include <future>
#include <stop_token>

namespace tandem {

/// Thrown out of long work after Ctrl-C, or when its StopScope is asked to stop.
struct Interrupted : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};

/// Makes SIGINT, SIGTERM and SIGHUP unwind the process through Interrupted, so that children and
/// scratch folders are cleaned up. Work that has not unwound within 0.8 s is ended regardless.
void handle_interrupts();

/// Throws Interrupted if this thread's work should stop. Waiting for a child process does this.
void check_interrupt();

/// Sleeps, but throws Interrupted as soon as this thread's work should stop.
void pause_for(std::chrono::duration<double> time);

/// While it lives, a stop request on `token` interrupts this thread's work. Scopes nest.
class StopScope {
 public:
  explicit StopScope(std::stop_token token);
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;
  ~StopScope();

  /// This thread's innermost scope, or null.
  [[nodiscard]] static const StopScope* current();

  /// Nests inside another thread's scope, which must outlive this one.
  StopScope(std::stop_token token, const StopScope* outer);

  [[nodiscard]] bool stop_requested() const;

 private:
  std::stop_token token_;
  const StopScope* outer_;
  const StopScope* restored_;
};

/// Work on a thread of its own. It stops with its creator's work, and when it is destroyed.
template <typename Result>
class Background {
 public:
  template <typename Work>
  explicit Background(Work work)
      : result_(std::async(std::launch::async, [work = std::move(work), token = stop_.get_token(),
                                                outer = StopScope::current()]() mutable {
          const StopScope scope(token, outer);
          return work();
        })) {}
  Background(Background&&) noexcept = default;
  ~Background() { stop_.request_stop(); }

  /// Waits for the result, or rethrows what the work threw. Call it once.
  Result get() { return result_.get(); }

 private:
  std::stop_source stop_;
  std::future<Result> result_;
};

template <typename Work>
Background(Work) -> Background<std::invoke_result_t<Work>>;

}  // namespace tandem

#include "core/interrupt.h"

#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

namespace tandem {
namespace {

std::atomic<bool> signalled = false;
thread_local const StopScope* innermost = nullptr;

void on_interrupt(int /*signal*/) {
  if (signalled.exchange(true)) return;
  std::signal(SIGALRM, [](int) { _exit(128 + SIGINT); });
  const itimerval grace{.it_value = {.tv_usec = 800'000}};
  setitimer(ITIMER_REAL, &grace, nullptr);
}

}  // namespace

void handle_interrupts() {
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_interrupt);
  // Under nohup, a run must outlive its terminal.
  if (std::signal(SIGHUP, on_interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

void check_interrupt() {
  if (signalled || (innermost != nullptr && innermost->stop_requested())) throw Interrupted();
}

void pause_for(std::chrono::duration<double> time) {
  using Clock = std::chrono::steady_clock;
  const auto end = Clock::now() + time;
  for (check_interrupt(); Clock::now() < end; check_interrupt()) {
    std::this_thread::sleep_for(
        std::min<std::chrono::duration<double>>(end - Clock::now(), std::chrono::milliseconds(20)));
  }
}

StopScope::StopScope(std::stop_token token) : StopScope(std::move(token), innermost) {}

StopScope::StopScope(std::stop_token token, const StopScope* outer)
    : token_(std::move(token)), outer_(outer), restored_(innermost) {
  innermost = this;
}

StopScope::~StopScope() { innermost = restored_; }

const StopScope* StopScope::current() { return innermost; }

bool StopScope::stop_requested() const {
  return token_.stop_requested() || (outer_ != nullptr && outer_->stop_requested());
}

}  // namespace tandem

#include "search/workers.h"

#include <thread>
#include <vector>

#include "core/interrupt.h"

namespace tandem::search {

void run_workers(size_t count, const std::function<void(size_t worker)>& work) {
  std::stop_source stop;
  std::exception_ptr first_error;
  const auto guarded = [&, outer = StopScope::current()](size_t worker) {
    const StopScope scope(stop.get_token(), outer);
    try {
      work(worker);
    } catch (...) {
      if (stop.request_stop()) first_error = std::current_exception();
    }
  };
  std::vector<std::jthread> threads;
  const AtExit if_a_thread_cannot_start([&] { stop.request_stop(); });
  threads.reserve(count);
  for (size_t worker = 0; worker < count; ++worker) threads.emplace_back(guarded, worker);
  threads.clear();
  if (first_error) std::rethrow_exception(first_error);
}

void wait_until(std::condition_variable& changed, std::unique_lock<std::mutex>& lock,
                const std::function<bool()>& ready) {
  for (check_interrupt(); !ready(); check_interrupt()) {
    changed.wait_for(lock, std::chrono::milliseconds(100));
  }
}

double Deadline::clamp(double wanted) const {
  if (!seconds_) return wanted;
  const std::chrono::duration<double> used = std::chrono::steady_clock::now() - start_;
  return std::min(wanted, *seconds_ - used.count());
}

}  // namespace tandem::search

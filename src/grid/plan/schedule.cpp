#include "grid/plan/schedule.h"

#include <algorithm>
#include <bit>
#include <queue>
#include <unordered_map>

namespace tandem::grid::plan {
namespace {

using Window = std::uint64_t;
constexpr Int kWindow = 64;
constexpr Window kAllBusy = ~Window{0};

/// The cycles at which a link or a scratch is taken.
class Calendar {
 public:
  /// Bit k says whether cycle `from + k` is taken.
  [[nodiscard]] Window busy(Int from) const {
    const auto index = static_cast<size_t>(from / kWindow - forgotten_);
    const auto offset = static_cast<int>(from % kWindow);
    const Window low = index < windows_.size() ? windows_[index] >> offset : 0;
    const bool straddles = offset != 0 && index + 1 < windows_.size();
    return straddles ? low | (windows_[index + 1] << (kWindow - offset)) : low;
  }

  /// No cycle before `now` will be asked about again.
  void take(Int cycle, Int now) {
    if (cycle / kWindow - forgotten_ >= std::ssize(windows_)) {
      const Int past = now / kWindow - forgotten_;
      windows_.erase(windows_.begin(), windows_.begin() + std::min(past, std::ssize(windows_)));
      forgotten_ += past;
      windows_.resize(2 * (cycle / kWindow - forgotten_) + 4);
    }
    windows_[cycle / kWindow - forgotten_] |= Window{1} << (cycle % kWindow);
  }

 private:
  std::vector<Window> windows_;
  Int forgotten_ = 0;
};

/// A calendar that an access needs, `delay` cycles after it is issued.
struct Claim {
  Calendar* calendar = nullptr;
  Int delay = 0;
};

struct Route {
  std::vector<Claim> claims;
  Int cycles = 0;

  /// Reserves the first start from `earliest` on, and returns it.
  [[nodiscard]] Int reserve(Int earliest, Int now) const {
    for (Int from = earliest;; from += kWindow) {
      Window busy = 0;
      for (const Claim& claim : claims) {
        busy |= claim.calendar->busy(from + claim.delay);
        if (busy == kAllBusy) break;
      }
      if (busy == kAllBusy) continue;
      const Int start = from + std::countr_one(busy);
      for (const Claim& claim : claims) claim.calendar->take(start + claim.delay, now);
      return start;
    }
  }
};

class Network {
 public:
  void find_route(Tile issuer, Tile owner, bool writes, Route& route) {
    const int links = links_between(issuer, owner);
    route.claims.clear();
    route.cycles = writes ? write_cycles(links) : read_cycles(links);
    Tile at = issuer;
    for (Int step = 0; step < links; ++step) {
      Tile next = at;
      if (at.i != owner.i) {
        next.i += at.i < owner.i ? 1 : -1;
      } else {
        next.j += at.j < owner.j ? 1 : -1;
      }
      route.claims.push_back({&between(at, next), step});
      route.claims.push_back(writes ? Claim{&between(at, next), step + 1}
                                    : Claim{&between(next, at), 2 * links - step});
      at = next;
    }
    route.claims.push_back({&between(owner, owner), writes && links > 0 ? links + 1 : links});
  }

 private:
  /// The link from a tile to its neighbour, or from a tile to itself its scratch.
  Calendar& between(Tile from, Tile to) {
    const int direction = 2 + (to.i - from.i) + 2 * (to.j - from.j);
    return calendars_[tile_number(from)][direction];
  }

  std::unordered_map<int, std::array<Calendar, 5>> calendars_;
};

class Scheduler {
 public:
  explicit Scheduler(const Exchange& exchange)
      : exchange_(exchange), progress_(exchange.transfers.size()) {
    std::unordered_map<int, size_t> processor_of;
    for (size_t index = 0; index < exchange.transfers.size(); ++index) {
      const Transfer& transfer = exchange.transfers[index];
      const auto [found, added] =
          processor_of.try_emplace(tile_number(transfer.issuer()), processors_.size());
      if (added) processors_.emplace_back();
      processors_[found->second].transfers.push_back(index);
      if (transfer.after) progress_[*transfer.after].is_awaited = true;
    }
  }

  std::expected<Int, Deadlock> run(const std::function<void(const ScheduledCopy&)>& observe) {
    for (size_t index = 0; index < processors_.size(); ++index) enqueue(index);
    Int end = 0;
    while (!ready_.empty()) {
      const auto [now, index] = ready_.top();
      ready_.pop();
      const ScheduledCopy copy = issue(processors_[index], now);
      if (observe) observe(copy);
      end = std::max(end, processors_[index].free_at);
      enqueue(index);
      std::vector<size_t>& waiting = progress_[copy.transfer].waiting;
      while (!waiting.empty()) {
        const size_t woken = waiting.back();
        waiting.pop_back();
        enqueue(woken);
      }
    }
    for (const Processor& processor : processors_) {
      if (!processor.done()) return std::unexpected(Deadlock{processor.transfer()});
    }
    return end;
  }

 private:
  struct Processor {
    std::vector<size_t> transfers;
    size_t current = 0;
    Int position = 0;
    Int share = 0;  // of the current transfer in one round
    Int free_at = 0;
    Route read;
    Route write;

    [[nodiscard]] bool done() const { return current == transfers.size(); }
    [[nodiscard]] size_t transfer() const { return transfers[current]; }
  };

  struct TransferProgress {
    bool is_awaited = false;
    std::vector<Int> finished_at;
    std::vector<size_t> waiting;  // processors that need its next word
  };

  void enqueue(size_t index) {
    const Processor& processor = processors_[index];
    if (processor.done()) return;
    Int ready_at = processor.free_at;
    if (const auto after = exchange_.transfers[processor.transfer()].after) {
      TransferProgress& source = progress_[*after];
      if (processor.position >= std::ssize(source.finished_at)) {
        source.waiting.push_back(index);
        return;
      }
      ready_at = std::max(ready_at, source.finished_at[processor.position]);
    }
    ready_.emplace(ready_at, index);
  }

  ScheduledCopy issue(Processor& processor, Int now) {
    ScheduledCopy copy{.transfer = processor.transfer(), .position = processor.position};
    const Transfer& transfer = exchange_.transfers[copy.transfer];
    if (processor.position == 0) {
      processor.share = length(transfer.from.words) / exchange_.rounds;
      network_.find_route(transfer.issuer(), transfer.from.tile, false, processor.read);
      network_.find_route(transfer.issuer(), transfer.to.tile, true, processor.write);
    }
    copy.read_at = processor.read.reserve(now, now);
    copy.write_at = processor.write.reserve(copy.read_at + processor.read.cycles, now);
    processor.free_at = copy.write_at + processor.write.cycles;
    TransferProgress& progress = progress_[copy.transfer];
    if (progress.is_awaited) progress.finished_at.push_back(processor.free_at);
    if (++processor.position == processor.share) {
      processor.position = 0;
      ++processor.current;
    }
    return copy;
  }

  using Ready = std::pair<Int, size_t>;  // a cycle and a processor

  const Exchange& exchange_;
  std::vector<TransferProgress> progress_;
  std::vector<Processor> processors_;
  std::priority_queue<Ready, std::vector<Ready>, std::greater<>> ready_;
  Network network_;
};

}  // namespace

std::expected<Int, Deadlock> schedule_round(
    const Exchange& exchange, const std::function<void(const ScheduledCopy&)>& observe) {
  return Scheduler(exchange).run(observe);
}

}  // namespace tandem::grid::plan

#include "runtime/axi_memory.h"

namespace tandem {
namespace {

constexpr size_t kMaxOutstanding = 256;
constexpr uint64_t kPageBytes = 4096;
constexpr uint8_t kIncrementing = 1;

[[noreturn]] void violate(const std::string& channel, const std::string& rule) {
  throw PortViolation(channel + " " + rule);
}

}  // namespace

void AddressChannel::drive(MemoryClock& clock) const {
  *pins_.ready = uint8_t(clock.ready(held_.has_value()) && bursts.size() < kMaxOutstanding);
}

void AddressChannel::check(const Burst& burst) const {
  const uint64_t end = burst.address + burst.words * word_bytes_;
  const auto range = [&] {
    return "bytes " + std::to_string(burst.address) + " to " + std::to_string(end - 1);
  };
  if (*pins_.burst != kIncrementing) violate(name_, "asks for a burst that is not INCR");
  if ((size_t{1} << *pins_.size) != word_bytes_)
    violate(name_, "has a size other than the port's word");
  if (burst.address % word_bytes_ != 0)
    violate(name_, "asks for " + range() + ", which is not word-aligned");
  if (end > memory_bytes_) {
    violate(name_, "asks for " + range() + ", outside its array of " +
                       std::to_string(memory_bytes_) + " bytes");
  }
  if (burst.address / kPageBytes != (end - 1) / kPageBytes) {
    violate(name_, "asks for " + range() + ", across a 4 KiB boundary");
  }
}

void AddressChannel::sample(const MemoryClock& clock) {
  if (*pins_.valid == 0) {
    if (held_) violate(name_, "dropped valid before it was accepted");
    return;
  }
  const Burst burst{*pins_.address, *pins_.length + 1U, clock.due()};
  if (held_ && (held_->address != burst.address || held_->words != burst.words)) {
    violate(name_, "changed its request before it was accepted");
  }
  check(burst);
  held_ = burst;
  if (*pins_.ready == 0) return;
  bursts.push_back(burst);
  held_.reset();
}

ReadPort::ReadPort(const ReadPins& pins, std::vector<uint8_t> memory)
    : pins_(pins),
      memory_(std::move(memory)),
      address_(pins.address, std::string(pins.name) + "_ar", pins.word_bytes, memory_.size()) {}

void ReadPort::drive(MemoryClock& clock) {
  address_.drive(clock);
  const bool stalled = clock.stalls();
  if (offered_) return;
  offered_ = !stalled && !address_.bursts.empty() && address_.bursts.front().due <= clock.cycle;
  if (offered_) {
    const Burst& burst = address_.bursts.front();
    std::memcpy(pins_.data, &memory_[burst.address], pins_.word_bytes);
    *pins_.last = uint8_t(burst.words == 1);
  } else if (*pins_.valid != 0) {
    // Data means nothing without valid, so a machine must not find the last word still there.
    std::memset(pins_.data, 0xA5, pins_.word_bytes);
  }
  *pins_.valid = uint8_t(offered_);
}

bool ReadPort::sample(const MemoryClock& clock) {
  const bool moved = offered_ && *pins_.ready != 0;
  if (moved) {
    offered_ = false;
    Burst& burst = address_.bursts.front();
    burst.address += pins_.word_bytes;
    if (--burst.words == 0) address_.bursts.pop_front();
  }
  address_.sample(clock);
  return moved;
}

WritePort::WritePort(const WritePins& pins, std::vector<uint8_t> memory)
    : pins_(pins),
      memory_(std::move(memory)),
      address_(pins.address, std::string(pins.name) + "_aw", pins.word_bytes, memory_.size()) {}

void WritePort::drive(MemoryClock& clock) {
  address_.drive(clock);
  *pins_.ready = uint8_t(clock.ready(held_.has_value()) && beats_.size() < kMaxOutstanding);
  const bool stalled = clock.stalls();
  responding_ =
      responding_ || (!stalled && !responses_.empty() && responses_.front() <= clock.cycle);
  *pins_.response_valid = uint8_t(responding_);
}

WritePort::Beat WritePort::offered_beat() const {
  Beat beat{.last = *pins_.last != 0};
  std::memcpy(beat.data.data(), pins_.data, pins_.word_bytes);
  std::memcpy(&beat.strobes, pins_.strobes, (pins_.word_bytes + 7) / 8);
  return beat;
}

void WritePort::commit_beats(const MemoryClock& clock) {
  for (; !beats_.empty() && !address_.bursts.empty(); beats_.pop_front()) {
    const Beat& beat = beats_.front();
    Burst& burst = address_.bursts.front();
    if (beat.last != (burst.words == 1))
      violate("c_w", "must raise wlast on a burst's last word, and only there");
    for (size_t byte = 0; byte < pins_.word_bytes; ++byte) {
      if ((beat.strobes >> byte & 1) != 0) memory_[burst.address + byte] = beat.data[byte];
    }
    burst.address += pins_.word_bytes;
    if (--burst.words != 0) continue;
    address_.bursts.pop_front();
    responses_.push_back(clock.due());
  }
}

bool WritePort::sample(const MemoryClock& clock) {
  if (responding_ && *pins_.response_ready != 0) {
    responding_ = false;
    responses_.pop_front();
  }
  address_.sample(clock);
  const bool moved = *pins_.valid != 0 && *pins_.ready != 0;
  if (*pins_.valid != 0) {
    const Beat beat = offered_beat();
    if (held_ && *held_ != beat) violate("c_w", "changed its data before it was accepted");
    held_ = beat;
  } else if (held_) {
    violate("c_w", "dropped valid before it was accepted");
  }
  if (moved) {
    beats_.push_back(*held_);
    held_.reset();
  }
  commit_beats(clock);
  return moved;
}

bool WritePort::pending() const {
  return address_.pending() || *pins_.valid != 0 || !beats_.empty() || !responses_.empty();
}

}  // namespace tandem

// External memory behind AXI4 slave ports that check the protocol. Each cycle, `drive` sets a
// port's inputs from its state alone, the model settles, and `sample` takes the handshakes.
#pragma once

#include <deque>

#include "runtime/device.h"
#include "runtime/simulator_protocol.h"

namespace tandem {

/// A broken rule of the ports.
struct PortViolation : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The cycle count and the seeded stalls that all ports of a run share.
class MemoryClock {
 public:
  explicit MemoryClock(MemoryTiming timing) : timing_(timing), state_(timing.stall_seed) {}

  uint64_t cycle = 0;

  /// The first cycle in which a request accepted now may be answered.
  [[nodiscard]] uint64_t due() const { return cycle + 1 + timing_.latency; }
  [[nodiscard]] bool stalls() {
    return timing_.stall_percent != 0 && next() % 100 < timing_.stall_percent;
  }

  /// Whether a channel can accept now; `held` says that valid was already high a cycle ago.
  [[nodiscard]] bool ready(bool held) {
    return !stalls() && (held || !timing_.ready_follows_valid);
  }

 private:
  uint64_t next() {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return state_ >> 33;
  }

  MemoryTiming timing_;
  uint64_t state_;
};

struct Burst {
  uint64_t address;
  uint32_t words;
  uint64_t due;
};

/// An AR or AW channel and the bursts that it has accepted.
class AddressChannel {
 public:
  AddressChannel(const AddressPins& pins, std::string name, size_t word_bytes, size_t memory_bytes)
      : pins_(pins), name_(std::move(name)), word_bytes_(word_bytes), memory_bytes_(memory_bytes) {}

  std::deque<Burst> bursts;

  void drive(MemoryClock& clock) const;
  void sample(const MemoryClock& clock);
  [[nodiscard]] bool pending() const { return *pins_.valid != 0 || !bursts.empty(); }

 private:
  void check(const Burst& burst) const;

  AddressPins pins_;
  std::string name_;
  size_t word_bytes_, memory_bytes_;
  std::optional<Burst> held_;
};

class ReadPort {
 public:
  ReadPort(const ReadPins& pins, std::vector<uint8_t> memory);

  void drive(MemoryClock& clock);
  /// Returns whether a word moved.
  bool sample(const MemoryClock& clock);
  [[nodiscard]] bool pending() const { return address_.pending(); }

 private:
  ReadPins pins_;
  std::vector<uint8_t> memory_;
  AddressChannel address_;
  bool offered_ = false;
};

class WritePort {
 public:
  WritePort(const WritePins& pins, std::vector<uint8_t> memory);

  void drive(MemoryClock& clock);
  /// Returns whether a word moved.
  bool sample(const MemoryClock& clock);
  [[nodiscard]] bool pending() const;
  [[nodiscard]] const std::vector<uint8_t>& memory() const { return memory_; }

 private:
  struct Beat {
    std::array<uint8_t, 64> data{};
    uint64_t strobes = 0;
    bool last = false;
    bool operator==(const Beat&) const = default;
  };

  [[nodiscard]] Beat offered_beat() const;
  void commit_beats(const MemoryClock& clock);

  WritePins pins_;
  std::vector<uint8_t> memory_;
  AddressChannel address_;
  std::optional<Beat> held_;
  std::deque<Beat> beats_;          ///< accepted ahead of their address
  std::deque<uint64_t> responses_;  ///< the cycle in which each is due
  bool responding_ = false;
};

}  // namespace tandem

// Messages between Tandem and the programs that it builds: encoders, references and simulators.
// A message is its length in 8 bytes and then its fields. Both ends are built from this header.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tandem::wire {

struct Malformed : std::runtime_error {
  Malformed() : std::runtime_error("a malformed message") {}
};

// A type that is not trivially copyable lists its fields once, for both directions:
//   template <typename Stream> void fields(Stream& stream, Pair& pair) { stream(pair.a, pair.b); }
template <typename Value>
concept Raw = std::is_trivially_copyable_v<Value>;

template <typename Value>
concept Sequence = !Raw<Value> && requires(Value list) { list.resize(0); };

template <typename Stream, typename First, typename Second>
void fields(Stream& stream, std::pair<First, Second>& pair) {
  stream(pair.first, pair.second);
}

class Writer {
 public:
  template <typename... Values>
  Writer& operator()(const Values&... values) {
    (put(values), ...);
    return *this;
  }

  /// The whole message, length included.
  [[nodiscard]] std::string_view message() {
    const uint64_t length = bytes_.size() - sizeof length;
    std::memcpy(bytes_.data(), &length, sizeof length);
    return bytes_;
  }

 private:
  template <typename Value>
  void put(const Value& value) {
    if constexpr (Raw<Value>) {
      Value copy = value;
#ifndef __clang__
      // Padding holds whatever was in the sender's memory, which could be an operand.
      __builtin_clear_padding(&copy);
#endif
      bytes_.append(reinterpret_cast<const char*>(&copy), sizeof copy);
    } else if constexpr (Sequence<Value>) {
      put(uint32_t(value.size()));
      if constexpr (std::is_arithmetic_v<typename Value::value_type>) {
        bytes_.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
      } else {
        for (const auto& element : value) put(element);
      }
    } else {
      fields(*this, const_cast<Value&>(value));
    }
  }

  std::string bytes_ = std::string(sizeof(uint64_t), '\0');
};

/// Reads a message's fields. The sender may be hostile: nothing is read or reserved past its end.
class Reader {
 public:
  explicit Reader(std::string bytes) : bytes_(std::move(bytes)) {}

  template <typename... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

  template <typename Value>
  [[nodiscard]] Value next() {
    Value value{};
    get(value);
    return value;
  }

  /// A string or byte vector without a copy. It is valid while this reader stays where it is.
  [[nodiscard]] std::string_view view() { return take(next<uint32_t>()); }

 private:
  std::string_view take(size_t count) {
    if (count > bytes_.size() - at_) throw Malformed();
    at_ += count;
    return std::string_view(bytes_).substr(at_ - count, count);
  }

  template <typename Value>
  void get(Value& value) {
    if constexpr (Raw<Value>) {
      std::memcpy(&value, take(sizeof value).data(), sizeof value);
    } else if constexpr (Sequence<Value>) {
      using Element = Value::value_type;
      const auto count = next<uint32_t>();
      value.clear();
      if constexpr (Raw<Element>) {
        const std::string_view bytes = take(count * sizeof(Element));
        value.resize(count);
        if (count != 0) std::memcpy(value.data(), bytes.data(), bytes.size());
      } else {
        for (uint32_t i = 0; i < count; ++i) get(value.emplace_back());
      }
    } else {
      fields(*this, value);
    }
  }

  std::string bytes_;
  size_t at_ = 0;
};

/// The child's end: the next request from stdin, or nothing at its end.
inline std::optional<Reader> read_request() {
  uint64_t length = 0;
  if (std::fread(&length, sizeof length, 1, stdin) != 1) return std::nullopt;
  std::string bytes(length, '\0');
  if (std::fread(bytes.data(), 1, length, stdin) != length) return std::nullopt;
  return Reader(std::move(bytes));
}

inline void write_reply(Writer& reply, std::FILE* stream) {
  const std::string_view message = reply.message();
  std::fwrite(message.data(), 1, message.size(), stream);
  std::fflush(stream);
}

}  // namespace tandem::wire

#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>

namespace tandem::grid {

/// An array that starts as zeros, aligned for vector code. Unlike a std::vector it takes no time or
/// memory for the parts that are never touched, and a large one is on huge pages.
template <class T>
class ZeroedArray {
 public:
  ZeroedArray() = default;

  explicit ZeroedArray(std::size_t size) {
    const std::size_t bytes = size * sizeof(T);
    const std::size_t alignment = bytes >= kHugePage ? kHugePage : kCacheLine;
    std::size_t space = bytes + alignment;
    storage_.reset(std::calloc(space, 1));
    void* start = storage_.get();
    if (start == nullptr) throw std::bad_alloc();
    std::align(alignment, bytes, start, space);
    if (alignment == kHugePage) madvise(start, bytes, MADV_HUGEPAGE);
    items_ = {static_cast<T*>(start), size};
  }

  [[nodiscard]] T* data() const { return items_.data(); }
  [[nodiscard]] std::span<T> span() const { return items_; }

 private:
  static constexpr std::size_t kHugePage = std::size_t{2} << 20;
  static constexpr std::size_t kCacheLine = 64;

  std::unique_ptr<void, decltype(&std::free)> storage_{nullptr, &std::free};
  std::span<T> items_;
};

}  // namespace tandem::grid

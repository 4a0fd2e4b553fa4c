// The MNIST files, as people have them.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "grid/document.h"

namespace tandem::learn {

inline constexpr std::size_t kMnistSide = 28;
inline constexpr std::size_t kMnistPixels = kMnistSide * kMnistSide;
inline constexpr std::uint32_t kDigits = 10;

enum class Split { train, test };

/// One half of the data set.
class Images {
 public:
  /// Finds the split's two IDX files in `folder`, gzipped or not, and checks their headers, sizes
  /// and labels. Throws InputError, which says where to get MNIST if they are missing.
  Images(const fs::path& folder, Split split);

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::span<const std::uint8_t, kMnistPixels> pixels(std::uint32_t row) const;
  [[nodiscard]] std::uint8_t label(std::uint32_t row) const;

  /// Whether the bytes are those of the published files, and not merely of their shape.
  [[nodiscard]] bool is_authentic() const;

 private:
  Split split_;
  std::uint32_t size_;
  grid::Document images_;
  grid::Document labels_;
};

}  // namespace tandem::learn

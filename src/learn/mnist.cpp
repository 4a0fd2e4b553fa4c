#include "learn/mnist.h"

#include <algorithm>

#include "core/error.h"
#include "core/hash.h"
#include "core/text.h"

namespace tandem::learn {
namespace {

constexpr std::uint32_t kImagesMagic = 2051;
constexpr std::uint32_t kLabelsMagic = 2049;
constexpr std::size_t kImagesHeader = 16;
constexpr std::size_t kLabelsHeader = 8;
constexpr std::size_t kMaxFileBytes = std::size_t{64} << 20;

// Of the unpacked images file followed by the unpacked labels file.
constexpr std::string_view kTrainSha256 =
    "c5097fdd51cfdbe7695fd9df3612695696864b5c424f58d843ffdc5d335e9914";
constexpr std::string_view kTestSha256 =
    "18489308deedfe2f7bd3a11e599a597126f161d991b1ffcffb71642aa76f7f62";

/// Some archives unpack each file into a folder of its own name, and torchvision keeps them in
/// MNIST/raw.
std::optional<fs::path> find_file(const fs::path& folder, const std::string& name, int levels) {
  std::vector<fs::path> entries;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable))
    entries.push_back(entry.path());
  std::ranges::sort(entries);
  for (const fs::path& path : entries) {
    const std::string spelling = replace_all(lower_case(path.filename().string()), ".idx", "-idx");
    const bool is_named = spelling == name || spelling == name + ".gz";
    if (is_named && fs::is_regular_file(path, unreadable)) return path;
    if (levels == 0 || !(is_named || spelling == "mnist" || spelling == "raw")) continue;
    if (auto found = find_file(path, name, levels - 1)) return found;
  }
  return std::nullopt;
}

/// `header` is the magic number, then the size in each dimension.
grid::Document read_idx(const fs::path& folder, Split split, std::string_view kind,
                        const std::vector<std::uint32_t>& header) {
  const std::string name =
      fmt::format("{}-{}-ubyte", split == Split::train ? "train" : "t10k", kind);
  const std::optional<fs::path> path = find_file(folder, name, 2);
  if (!path) {
    bad_input(
        "{}: MNIST's {}.gz is not there. Download the data set's four files from "
        "https://storage.googleapis.com/cvdf-datasets/mnist/{}.gz and its neighbours into that "
        "folder",
        folder.string(), name, name);
  }
  grid::Document file(path->string(), read_file(*path, kMaxFileBytes), kMaxFileBytes);
  const std::string_view bytes = file.bytes();
  std::size_t items = 1;
  for (std::size_t field = 0; field < header.size(); ++field) {
    std::uint32_t value = 0;
    for (const char byte : bytes.substr(std::min(4 * field, bytes.size()), 4))
      value = (value << 8) | static_cast<std::uint8_t>(byte);
    if (value != header[field]) {
      bad_input("{}: not MNIST's {}: its header has {} at byte {}, where {} belongs", file.name(),
                name, value, 4 * field, header[field]);
    }
    if (field > 0) items *= value;
  }
  if (bytes.size() != (4 * header.size()) + items) {
    bad_input("{}: truncated or damaged: it has {} bytes, not {}", file.name(), bytes.size(),
              (4 * header.size()) + items);
  }
  return file;
}

}  // namespace

Images::Images(const fs::path& folder, Split split)
    : split_(split),
      size_(split == Split::train ? 60'000 : 10'000),
      images_(
          read_idx(folder, split, "images-idx3", {kImagesMagic, size_, kMnistSide, kMnistSide})),
      labels_(read_idx(folder, split, "labels-idx1", {kLabelsMagic, size_})) {
  for (std::uint32_t row = 0; row < size_; ++row) {
    if (label(row) >= kDigits)
      bad_input("{}: damaged: the label of row {} is {}", labels_.name(), row, label(row));
  }
}

std::span<const std::uint8_t, kMnistPixels> Images::pixels(std::uint32_t row) const {
  const char* first = &images_.bytes()[kImagesHeader + (row * kMnistPixels)];
  return std::span<const std::uint8_t, kMnistPixels>(reinterpret_cast<const std::uint8_t*>(first),
                                                     kMnistPixels);
}

std::uint8_t Images::label(std::uint32_t row) const {
  return static_cast<std::uint8_t>(labels_.bytes()[kLabelsHeader + row]);
}

bool Images::is_authentic() const {
  return Sha256().update(images_.bytes()).update(labels_.bytes()).hex() ==
         (split_ == Split::train ? kTrainSha256 : kTestSha256);
}

}  // namespace tandem::learn

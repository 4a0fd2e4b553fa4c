#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace tandem {

namespace fs = std::filesystem;

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// A file's bytes. Throws InputError if it cannot be read or is longer than `max_bytes`.
[[nodiscard]] std::string read_file(const fs::path& path, size_t max_bytes = size_t{1} << 30);

/// Replaces a file in one step, making its folder if need be, so that a failure loses nothing.
/// Throws ToolError when the disk is full and InputError when the path cannot be written.
void write_file(const fs::path& path, std::string_view bytes);

/// A folder's files held in memory, by relative path with '/' separators.
using FileTree = std::map<std::string, std::string>;

inline constexpr size_t kMaxTreeFiles = 2000;
inline constexpr size_t kMaxTreeBytes = size_t{32} << 20;

/// Every file below `folder` but hidden ones. Links, devices and trees over the limits above are
/// an InputError, so what is returned never reaches outside the folder.
[[nodiscard]] FileTree read_tree(const fs::path& folder);

/// Whether `path` is relative, and has no empty, hidden or `..` part and no control character.
[[nodiscard]] bool is_plain_path(std::string_view path);

/// Writes `tree` below `folder`. A path that is not plain is an InputError.
void write_tree(const fs::path& folder, const FileTree& tree);

/// The files of `tree` under `folder`, relative to it.
[[nodiscard]] FileTree subtree(const FileTree& tree, std::string_view folder);

/// `tree` with every path moved under `folder`.
[[nodiscard]] FileTree under(std::string_view folder, const FileTree& tree);

}  // namespace tandem

#include "core/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "core/text.h"

namespace tandem {
namespace {

[[noreturn]] void cannot_write(const fs::path& path, int error) {
  const auto message = fmt::format("cannot write {}: {}", path.string(), std::strerror(error));
  if (error == ENOSPC || error == EDQUOT || error == EIO || error == EFBIG)
    throw ToolError(message);
  throw InputError(message);
}

/// Returns 0 or the error number.
int write_in_place(const fs::path& path, std::string_view bytes) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file) return errno;
  while (!bytes.empty()) {
    const ssize_t written = write(file.get(), bytes.data(), bytes.size());
    if (written < 0) return errno;
    bytes.remove_prefix(size_t(written));
  }
  return 0;
}

}  // namespace

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  const Descriptor replaced(std::exchange(number_, std::exchange(other.number_, -1)));
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string read_file(const fs::path& path, size_t max_bytes) {
  const auto refuse = [&](std::string_view cause) {
    bad_input("cannot read {}: {}", path.string(), cause);
  };
  const auto check_size = [&](size_t size) {
    if (size > max_bytes) refuse(fmt::format("it is over the limit of {} bytes", max_bytes));
  };
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) refuse(std::strerror(errno));
  check_size(size_t(status.st_size));

  // A pipe has no size, so read until the end.
  std::string bytes;
  size_t chunk = size_t(status.st_size) + 4096;
  for (ssize_t got = 1; got > 0; chunk = 4096) {
    const size_t held = bytes.size();
    bytes.resize_and_overwrite(std::max(held + chunk, bytes.capacity()),
                               [&](char* data, size_t room) {
                                 got = read(file.get(), data + held, room - held);
                                 return held + size_t(std::max<ssize_t>(got, 0));
                               });
    if (got < 0) refuse(std::strerror(errno));
    check_size(bytes.size());
  }
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) cannot_write(path, error.value());

  // Renaming over a device, a pipe or a link would replace it.
  const fs::file_status existing = fs::symlink_status(path, error);
  if (fs::exists(existing) && !fs::is_regular_file(existing)) {
    if (const int failure = write_in_place(path, bytes)) cannot_write(path, failure);
    return;
  }
  const fs::path draft = path.parent_path() / fmt::format(".tandem-{}.partial", gettid());
  int failure = write_in_place(draft, bytes);
  if (failure == 0 && fs::exists(existing)) fs::permissions(draft, existing.permissions(), error);
  if (failure == 0 && rename(draft.c_str(), path.c_str()) != 0) failure = errno;
  if (failure != 0) {
    unlink(draft.c_str());
    cannot_write(path, failure);
  }
}

FileTree read_tree(const fs::path& folder) {
  if (!fs::is_directory(folder)) bad_input("{} is not a folder", folder.string());
  FileTree tree;
  size_t bytes = 0;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
    const fs::path& path = entry->path();
    if (path.filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
      continue;
    }
    if (entry->is_symlink()) bad_input("{} is a link; only plain files are taken", path.string());
    if (entry->is_directory()) continue;
    if (!entry->is_regular_file()) bad_input("{} is not a plain file", path.string());
    bytes += entry->file_size();
    if (tree.size() == kMaxTreeFiles || bytes > kMaxTreeBytes) {
      bad_input("{} is over the limit of {} files and {} MiB", folder.string(), kMaxTreeFiles,
                kMaxTreeBytes >> 20);
    }
    tree[path.lexically_relative(folder).generic_string()] = read_file(path, kMaxTreeBytes);
  }
  return tree;
}

bool is_plain_path(std::string_view path) {
  const auto plain = [](std::string_view part) { return !part.empty() && !part.starts_with('.'); };
  return !path.empty() && std::ranges::all_of(split(path, '/'), plain) &&
         std::ranges::none_of(path, [](unsigned char letter) { return letter < ' '; });
}

void write_tree(const fs::path& folder, const FileTree& tree) {
  for (const auto& [path, bytes] : tree) {
    if (!is_plain_path(path)) bad_input("'{}' is not a plain relative path", printable(path));
    write_file(folder / path, bytes);
  }
}

FileTree subtree(const FileTree& tree, std::string_view folder) {
  const std::string prefix = std::string(folder) + '/';
  FileTree inside;
  for (const auto& [path, bytes] : tree) {
    if (path.starts_with(prefix)) inside[path.substr(prefix.size())] = bytes;
  }
  return inside;
}

FileTree under(std::string_view folder, const FileTree& tree) {
  FileTree moved;
  for (const auto& [path, bytes] : tree) moved[fmt::format("{}/{}", folder, path)] = bytes;
  return moved;
}

}  // namespace tandem

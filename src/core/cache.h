#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/files.h"

namespace tandem {

/// Where builds and scratch folders live: $TANDEM_CACHE, or tandem/cache in the user's cache
/// folder.
[[nodiscard]] fs::path cache_root();

/// A private folder that is removed with this object or, after a crash, by a later run.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Descriptor lock_;
};

/// A finished build. Its folder is not evicted while a copy of this lives.
struct CacheEntry {
  fs::path folder;
  std::shared_ptr<const void> hold;
};

/// Build products by content, shared between threads and processes. The least recently used go
/// once they pass $TANDEM_CACHE_MB (2,048 by default).
class Cache {
 public:
  /// The user's cache, or with `persistent` false an empty one that goes with this object.
  explicit Cache(bool persistent = true);

  using Build = std::function<void(const fs::path& folder)>;

  /// The entry for `key`, which must cover every input but the tools' versions. If it is absent or
  /// damaged, `build` fills an empty folder while other callers wait; if it throws, nothing is
  /// kept.
  [[nodiscard]] CacheEntry get(std::string_view kind, std::string_view key,
                               const Build& build) const;

 private:
  std::shared_ptr<ScratchFolder> disposable_;
  fs::path root_;
};

}  // namespace tandem

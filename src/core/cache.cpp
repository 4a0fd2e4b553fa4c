#include "core/cache.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <mutex>

#include "core/error.h"
#include "core/hash.h"
#include "core/installation.h"
#include "core/interrupt.h"
#include "core/text.h"

namespace tandem {
namespace {

constexpr std::string_view kSeal = ".seal";
constexpr size_t kDefaultCapMegabytes = 2048;

/// The folder, opened and locked; or nothing if it is absent, removed or locked by another.
Descriptor try_lock(const fs::path& folder, int mode) {
  Descriptor held(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  struct stat opened{};
  struct stat named{};
  if (!held || flock(held.get(), mode | LOCK_NB) != 0 || fstat(held.get(), &opened) != 0 ||
      stat(folder.c_str(), &named) != 0 || opened.st_ino != named.st_ino) {
    return Descriptor();
  }
  return held;
}

void make_folders(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) tool_failed("cannot create {}: {}", folder.string(), error.message());
}

bool remove_unless_held(const fs::path& folder) {
  std::error_code ignored;
  const Descriptor lock = try_lock(folder, LOCK_EX);
  if (lock) fs::remove_all(folder, ignored);
  return bool(lock);
}

/// A digest of the folder's name and files, and their size. It catches damage and stale copies.
std::string seal_of(const fs::path& folder) {
  std::map<std::string, std::string> digests;
  size_t bytes = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file() || entry.path().filename() == kSeal) continue;
    digests[entry.path().lexically_relative(folder)] = sha256(read_file(entry.path()));
    bytes += entry.file_size();
  }
  return fmt::format("{} {}", bytes,
                     Sha256().field(folder.filename().native()).field(digests).hex());
}

bool is_sealed(const fs::path& folder) {
  return fs::exists(folder / kSeal) && read_file(folder / kSeal) == seal_of(folder);
}

size_t cap_bytes() {
  const char* setting = std::getenv("TANDEM_CACHE_MB");
  if (setting == nullptr) return kDefaultCapMegabytes << 20;
  const auto megabytes = parse_number<uint32_t>(setting);
  if (!megabytes) bad_input("TANDEM_CACHE_MB is '{}', not a whole number of megabytes", setting);
  return size_t{*megabytes} << 20;
}

void evict(const fs::path& root) {
  struct Stored {
    fs::file_time_type used;
    fs::path folder;
    size_t bytes = 0;
  };
  std::vector<Stored> entries;
  for (const auto& entry : fs::directory_iterator(root)) {
    std::error_code unsealed;
    Stored stored{.used = fs::last_write_time(entry.path() / kSeal, unsealed),
                  .folder = entry.path()};
    if (unsealed) {
      remove_unless_held(entry.path());
      continue;
    }
    std::ifstream(entry.path() / kSeal) >> stored.bytes;
    entries.push_back(std::move(stored));
  }
  std::ranges::sort(entries, std::greater{}, &Stored::used);
  const size_t cap = cap_bytes();
  size_t kept = 0;
  for (const Stored& entry : entries) {
    if (kept + entry.bytes <= cap || !remove_unless_held(entry.folder)) kept += entry.bytes;
  }
}

}  // namespace

fs::path cache_root() {
  if (const char* chosen = std::getenv("TANDEM_CACHE")) return fs::absolute(chosen);
  if (const char* caches = std::getenv("XDG_CACHE_HOME"))
    return fs::absolute(caches) / "tandem/cache";
  if (const char* home = std::getenv("HOME")) return fs::absolute(home) / ".cache/tandem/cache";
  tool_failed("there is no folder for the build cache: set HOME or TANDEM_CACHE");
}

ScratchFolder::ScratchFolder() {
  const fs::path parent = cache_root() / "scratch";
  make_folders(parent);
  static std::once_flag swept;
  std::call_once(swept, [&] {
    for (const auto& left : fs::directory_iterator(parent)) remove_unless_held(left.path());
  });
  // Another process's sweep can take the folder in the moment before it is locked.
  while (!lock_) {
    std::string name = parent / "XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      tool_failed("cannot create a folder in {}: {}", parent.string(), std::strerror(errno));
    }
    path_ = name;
    lock_ = try_lock(path_, LOCK_SH);
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Cache::Cache(bool persistent)
    : disposable_(persistent ? nullptr : std::make_shared<ScratchFolder>()),
      root_(persistent ? cache_root() / "builds" : disposable_->path()) {}

CacheEntry Cache::get(std::string_view kind, std::string_view key, const Build& build) const {
  const std::string digest = Sha256().field(key).field(tool_versions()).hex();
  const fs::path folder = root_ / fmt::format("{}-{}", kind, digest.substr(0, 32));
  const auto entry = [&](Descriptor lock) {
    return CacheEntry{folder,
                      std::make_shared<std::pair<Descriptor, std::shared_ptr<ScratchFolder>>>(
                          std::move(lock), disposable_)};
  };
  // Readers share the folder's lock; a builder or an evicter holds it alone.
  for (;; pause_for(std::chrono::milliseconds(10))) {
    make_folders(folder);
    if (Descriptor shared = try_lock(folder, LOCK_SH); shared && is_sealed(folder)) {
      std::error_code ignored;
      fs::last_write_time(folder / kSeal, fs::file_time_type::clock::now(), ignored);
      return entry(std::move(shared));
    }
    Descriptor alone = try_lock(folder, LOCK_EX);
    if (!alone || is_sealed(folder)) continue;
    for (const auto& stale : fs::directory_iterator(folder)) fs::remove_all(stale.path());
    try {
      build(folder);
      write_file(folder / kSeal, seal_of(folder));
    } catch (...) {
      fs::remove_all(folder);
      throw;
    }
    flock(alone.get(), LOCK_SH);
    if (!disposable_) evict(root_);
    return entry(std::move(alone));
  }
}

}  // namespace tandem

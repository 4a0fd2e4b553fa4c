#include "core/cache.h"

#include <gmock/gmock.h>

namespace tandem {
namespace {

TEST(Cache, BuildsOnceAndAgainWhenDamaged) {
  const Cache cache(false);
  int builds = 0;
  const auto build = [&](const fs::path& folder) {
    write_file(folder / "out", std::to_string(++builds));
  };
  const auto content = [&] { return read_file(cache.get("test", "key", build).folder / "out"); };
  EXPECT_EQ(content(), "1");
  EXPECT_EQ(content(), "1");
  write_file(cache.get("test", "key", build).folder / "out", "stale");
  EXPECT_EQ(content(), "2");
}

TEST(Cache, EvictsTheLeastRecentlyUsedButNothingInUse) {
  const ScratchFolder root;
  const std::string usual = cache_root();
  setenv("TANDEM_CACHE", root.path().c_str(), 1);
  setenv("TANDEM_CACHE_MB", "1", 1);
  const Cache cache;
  const auto build = [](const fs::path& folder) {
    write_file(folder / "out", std::string(600'000, 'x'));
  };
  const CacheEntry held = cache.get("test", "held", build);
  const fs::path released = cache.get("test", "released", build).folder;
  const CacheEntry newest = cache.get("test", "newest", build);
  setenv("TANDEM_CACHE", usual.c_str(), 1);
  unsetenv("TANDEM_CACHE_MB");
  EXPECT_TRUE(fs::exists(held.folder / "out"));
  EXPECT_TRUE(fs::exists(newest.folder / "out"));
  EXPECT_FALSE(fs::exists(released));
}

}  // namespace
}  // namespace tandem

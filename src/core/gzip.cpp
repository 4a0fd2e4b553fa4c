#include "core/gzip.h"

#include <libdeflate.h>

#include <memory>

namespace tandem {

std::string gzipped(std::string_view bytes) {
  constexpr int kLevel = 6;
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kLevel), &libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string packed;
  packed.resize_and_overwrite(
      libdeflate_gzip_compress_bound(compressor.get(), bytes.size()), [&](char* out, size_t room) {
        return libdeflate_gzip_compress(compressor.get(), bytes.data(), bytes.size(), out, room);
      });
  return packed;
}

}  // namespace tandem

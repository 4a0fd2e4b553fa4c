#include "grid/document.h"

#include <libdeflate.h>

#include <algorithm>
#include <cstring>

#include "core/error.h"

namespace tandem::grid {
namespace {

constexpr std::string_view kGzipMagic = "\x1f\x8b";
constexpr int kCompressionLevel = 6;

/// The size that a gzip file's last member claims: usually the whole, but only a hint.
std::size_t claimed_size(std::string_view gzip) {
  std::uint32_t size = 0;
  if (gzip.size() >= sizeof size) std::memcpy(&size, &gzip[gzip.size() - sizeof size], sizeof size);
  return size;
}

}  // namespace

Document::Document(std::string name, std::string_view bytes, std::size_t max_bytes)
    : name_(std::move(name)) {
  if (bytes.starts_with(kGzipMagic)) {
    unpack(bytes, max_bytes);
    return;
  }
  buffer_ = ZeroedArray<char>(bytes.size() + kPadding);
  size_ = bytes.copy(buffer_.data(), bytes.size());
}

void Document::unpack(std::string_view gzip, std::size_t max_bytes) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
      decompressor(libdeflate_alloc_decompressor(), &libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  libdeflate_result result = LIBDEFLATE_INSUFFICIENT_SPACE;
  for (const std::size_t room : {std::min(claimed_size(gzip), max_bytes), max_bytes}) {
    buffer_ = ZeroedArray<char>(room + kPadding);
    size_ = 0;
    std::string_view rest = gzip;
    do {
      std::size_t used = 0;
      std::size_t made = 0;
      result = libdeflate_gzip_decompress_ex(decompressor.get(), rest.data(), rest.size(),
                                             buffer_.data() + size_, room - size_, &used, &made);
      rest.remove_prefix(used);
      size_ += made;
    } while (result == LIBDEFLATE_SUCCESS && rest.starts_with(kGzipMagic));
    if (result != LIBDEFLATE_INSUFFICIENT_SPACE || room == max_bytes) break;
  }
  if (result == LIBDEFLATE_INSUFFICIENT_SPACE)
    bad_input("{}: unpacks to more than the limit of {} MiB", name_, max_bytes >> 20);
  if (result != LIBDEFLATE_SUCCESS) bad_input("{}: the gzip data is truncated or damaged", name_);
}

void write_document(const fs::path& path, std::string_view text) {
  if (path.extension() != ".gz") {
    write_file(path, text);
    return;
  }
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kCompressionLevel), &libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const ZeroedArray<char> packed(libdeflate_gzip_compress_bound(compressor.get(), text.size()));
  const std::size_t size = libdeflate_gzip_compress(compressor.get(), text.data(), text.size(),
                                                    packed.data(), packed.span().size());
  write_file(path, {packed.data(), size});
}

}  // namespace tandem::grid

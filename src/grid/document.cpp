#include "grid/document.h"

#define ZLIB_CONST
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/error.h"
#include "core/gzip.h"

namespace tandem::grid {
namespace {

constexpr std::string_view kGzipMagic = "\x1f\x8b";

// Even one instruction repeated packs only 300 to 1, so there is no need to count a bomb to the
// end.
constexpr std::size_t kBombRatio = 600;
constexpr std::size_t kBombBytes = std::size_t{16} << 20;

constexpr std::size_t kTrustedBytes = std::size_t{128} << 20;  // allocated on a file's own word

/// The size that a gzip file's last member claims: usually the whole, but only a hint.
std::size_t claimed_size(std::string_view gzip) {
  std::uint32_t size = 0;
  if (gzip.size() >= sizeof size) std::memcpy(&size, &gzip[gzip.size() - sizeof size], sizeof size);
  return size;
}

/// Counts what unpacks without keeping it, so a bomb takes no memory. Stops at damage, or past
/// `limit`.
std::size_t measured_size(std::string_view gzip, std::size_t limit) {
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(gzip.data()),
                  .avail_in = static_cast<uInt>(gzip.size())};
  if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();  // + 16 asks for gzip
  inflateValidate(&stream, 0);                                                // unpacking does that
  std::vector<Bytef> chunk(std::size_t{1} << 18);
  std::size_t size = 0;
  for (int status = Z_OK; status == Z_OK && size <= limit;) {
    stream.next_out = chunk.data();
    stream.avail_out = static_cast<uInt>(chunk.size());
    status = inflate(&stream, Z_NO_FLUSH);
    size += chunk.size() - stream.avail_out;
    if (size > kBombBytes && size / kBombRatio > gzip.size() - stream.avail_in) size = limit + 1;
    if (status == Z_STREAM_END) status = inflateReset(&stream);
  }
  inflateEnd(&stream);
  return size;
}

}  // namespace

Document::Document(std::string name, std::string_view bytes, std::size_t max_bytes)
    : name_(std::move(name)) {
  if (bytes.starts_with(kGzipMagic)) {
    const std::size_t claimed = claimed_size(bytes);
    if (claimed <= std::min(kTrustedBytes, max_bytes) && unpack(bytes, claimed)) return;
    const std::size_t size = measured_size(bytes, max_bytes);
    if (size > max_bytes) {
      bad_input("{}: unpacks to more than the limit of {} MiB, or of {} times its size", name_,
                max_bytes >> 20, kBombRatio);
    }
    if (!unpack(bytes, size)) bad_input("{}: the gzip data is truncated or damaged", name_);
    return;
  }
  buffer_ = ZeroedArray<char>(bytes.size() + kPadding);
  size_ = bytes.copy(buffer_.data(), bytes.size());
}

bool Document::unpack(std::string_view gzip, std::size_t room) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
      decompressor(libdeflate_alloc_decompressor(), &libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  buffer_ = ZeroedArray<char>(room + kPadding);
  size_ = 0;
  while (gzip.starts_with(kGzipMagic)) {
    std::size_t used = 0;
    std::size_t made = 0;
    const auto result =
        libdeflate_gzip_decompress_ex(decompressor.get(), gzip.data(), gzip.size(),
                                      buffer_.data() + size_, room - size_, &used, &made);
    if (result != LIBDEFLATE_SUCCESS) return false;
    gzip.remove_prefix(used);
    size_ += made;
  }
  return true;
}

void write_document(const fs::path& path, std::string_view text) {
  if (path.extension() == ".gz") return write_file(path, gzipped(text));
  write_file(path, text);
}

}  // namespace tandem::grid

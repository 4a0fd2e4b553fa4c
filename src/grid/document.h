// Files as they come: gzipped or not.
#pragma once

#include <string>
#include <string_view>

#include "core/files.h"
#include "grid/zeroed_array.h"

namespace tandem::grid {

/// After unpacking. The largest published program is a sixteenth of this.
inline constexpr std::size_t kMaxDocumentBytes = std::size_t{512} << 20;

/// A file's bytes, unpacked, and followed in memory by the zeros that the JSON parser reads ahead
/// into.
class Document {
 public:
  static constexpr std::size_t kPadding = 64;

  /// Unpacks `bytes` if they are gzip. `name` is for messages. Throws InputError.
  Document(std::string name, std::string_view bytes, std::size_t max_bytes = kMaxDocumentBytes);

  [[nodiscard]] static Document read(const fs::path& path) {
    return {path.string(), read_file(path, kMaxDocumentBytes)};
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view bytes() const { return {buffer_.data(), size_}; }

  /// The bytes without a UTF-8 byte order mark.
  [[nodiscard]] std::string_view text() const {
    return bytes().substr(bytes().starts_with("\xEF\xBB\xBF") ? 3 : 0);
  }

 private:
  /// False if the data is damaged or needs more room.
  bool unpack(std::string_view gzip, std::size_t room);

  std::string name_;
  ZeroedArray<char> buffer_;
  std::size_t size_ = 0;
};

/// Writes `text`, gzipped if the name ends in `.gz`.
void write_document(const fs::path& path, std::string_view text);

}  // namespace tandem::grid

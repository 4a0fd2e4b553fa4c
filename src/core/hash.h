#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/files.h"

struct evp_md_ctx_st;

namespace tandem {

/// A running SHA-256.
class Sha256 {
 public:
  Sha256();

  Sha256& update(std::string_view bytes);
  Sha256& update(const void* data, size_t size);

  /// Adds a field with its length, so that no two sequences of fields give the same stream.
  Sha256& field(std::string_view bytes);
  Sha256& field(const FileTree& tree);

  /// Ends the hash and returns it in lower-case hex.
  [[nodiscard]] std::string hex();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

[[nodiscard]] inline std::string sha256(std::string_view bytes) {
  return Sha256().update(bytes).hex();
}
[[nodiscard]] inline std::string sha256(const FileTree& tree) { return Sha256().field(tree).hex(); }

}  // namespace tandem

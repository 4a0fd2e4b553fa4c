#include "core/hash.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>

#include "core/error.h"

namespace tandem {

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) != 1) {
    tool_failed("OpenSSL offers no SHA-256");
  }
}

Sha256& Sha256::update(const void* data, size_t size) {
  EVP_DigestUpdate(context_.get(), data, size);
  return *this;
}

Sha256& Sha256::update(std::string_view bytes) { return update(bytes.data(), bytes.size()); }

Sha256& Sha256::field(std::string_view bytes) {
  const uint64_t size = bytes.size();
  return update(&size, sizeof size).update(bytes);
}

Sha256& Sha256::field(const FileTree& tree) {
  field(std::to_string(tree.size()));
  for (const auto& [path, bytes] : tree) field(path).field(bytes);
  return *this;
}

std::string Sha256::hex() {
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace tandem

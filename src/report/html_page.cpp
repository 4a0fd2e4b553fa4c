#include "report/html_page.h"

#include <openssl/evp.h>

#include "core/gzip.h"
#include "core/installation.h"
#include "core/text.h"

namespace tandem {
namespace {

std::string base64(std::string_view bytes) {
  std::string text;
  text.resize_and_overwrite(4 * (bytes.size() / 3 + 1) + 1, [&](char* out, size_t) {
    return EVP_EncodeBlock(reinterpret_cast<unsigned char*>(out),
                           reinterpret_cast<const unsigned char*>(bytes.data()), int(bytes.size()));
  });
  return text;
}

std::string asset(const std::string& name) {
  return read_file(share_folder() / "assets/report" / name);
}

std::string embedded(std::string_view id, std::string_view packed_text) {
  return fmt::format("<script id=\"{}\" type=\"text/plain\">{}</script>\n", id, packed_text);
}

}  // namespace

std::string packed(std::string_view text) { return base64(gzipped(text)); }

std::string html_page(const std::vector<std::string>& scripts, const Json& data,
                      const std::map<int64_t, std::string>& parts) {
  std::string code = asset("widgets.js") + asset("plots.js");
  for (const std::string& script : scripts) code += asset(script);
  std::string page = replace_all(asset("page.html"), "{{style}}", asset("style.css"));
  page = replace_all(std::move(page), "{{scripts}}", code + asset("start.js"));
  page = replace_all(std::move(page), "{{version}}", version());
  std::string texts = embedded("plotly", base64(read_file(share_folder() / "plotly.min.js.gz"))) +
                      embedded("data", packed(to_text(data)));
  for (const auto& [number, text] : parts) texts += embedded(fmt::format("part-{}", number), text);
  return replace_all(std::move(page), "{{texts}}", texts);
}

}  // namespace tandem

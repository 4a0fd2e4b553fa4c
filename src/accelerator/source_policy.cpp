#include "accelerator/source_policy.h"

#include <algorithm>
#include <set>

#include "accelerator/elaborate.h"
#include "accelerator/rejection.h"
#include "core/text.h"

namespace tandem {
namespace {

const std::set<std::string_view> kForbidden{"bind", "\"DPI\"", "\"DPI-C\"", "$readmemb",
                                            "$readmemh"};
const std::set<std::string_view> kDropped{"assert",    "assume",    "cover",     "$display",
                                          "$displayb", "$displayh", "$displayo", "$write",
                                          "$writeb",   "$writeh",   "$writeo"};
const std::set<std::string_view> kRunTimeChecks{"$error",   "$fatal", "$finish",
                                                "$monitor", "$stop",  "$strobe"};

struct Token {
  std::string_view text;
  size_t line;
};

bool in_word(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '$';
}

size_t token_length(std::string_view text) {
  const auto through = [&](std::string_view end) {
    return std::min(text.find(end, 2), text.size() - end.size()) + end.size();
  };
  if (text.starts_with("//")) return through("\n");
  if (text.starts_with("/*")) return through("*/");
  if (text.starts_with('"')) {
    size_t end = 1;
    while (end < text.size() && text[end] != '"' && text[end] != '\n')
      end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  return std::max<size_t>(1, size_t(std::ranges::find_if_not(text, in_word) - text.begin()));
}

/// The tokens of `text` that are among `wanted`. Comments and strings are single tokens.
std::vector<Token> find_tokens(std::string_view text, const std::set<std::string_view>& wanted) {
  std::vector<Token> found;
  for (size_t line = 1; !text.empty();) {
    const std::string_view token = text.substr(0, token_length(text));
    if (wanted.contains(token)) found.push_back({token, line});
    line += size_t(std::ranges::count(token, '\n'));
    text.remove_prefix(token.size());
  }
  return found;
}

/// Calls `visit(path, token, the token's line)` for each wanted token in the RTL.
template <typename Visit>
void scan(const FileTree& rtl, const std::set<std::string_view>& wanted, Visit visit) {
  for (const auto& [path, text] : rtl) {
    if (!is_verilog(path) && !path.ends_with("vh")) continue;
    const auto lines = split(text, '\n');
    for (const Token& token : find_tokens(text, wanted))
      visit(path, token, trim(lines[token.line - 1]));
  }
}

std::multiset<std::string> own_lines(const Design& design,
                                     const std::set<std::string_view>& wanted) {
  std::multiset<std::string> lines;
  scan(subtree(design.control, "rtl"), wanted,
       [&](const std::string&, const Token&, std::string_view line) { lines.emplace(line); });
  return lines;
}

}  // namespace

std::vector<std::string> disarm_run_time_checks(const Design& design, const fs::path& folder,
                                                FileTree& rtl, std::string_view diagnostics) {
  const auto own = own_lines(design, kRunTimeChecks);
  const FileTree before = rtl;
  std::vector<std::string> dropped;
  scan(before, kRunTimeChecks,
       [&](const std::string& path, const Token& token, std::string_view line) {
         const std::string place = fmt::format("{}:{}", (folder / path).string(), token.line);
         const auto refuses_it = [&](std::string_view message) {
           return message.starts_with(place + ':') && message.contains("unsupported system task");
         };
         if (!own.contains(std::string(line)) ||
             std::ranges::none_of(split(diagnostics, '\n'), refuses_it))
           return;
         rtl[path].replace(size_t(token.text.data() - before.at(path).data()), token.text.size(),
                           fmt::format("{:<{}}", "$info", token.text.size()));
         dropped.push_back(fmt::format("{} at {}", token.text, place));
       });
  return dropped;
}

std::vector<std::string> check_sources(const Design& design, const Candidate& candidate) {
  const auto place = [&](const std::string& path, const Token& token) {
    return fmt::format("{}:{}", (candidate.folder / "rtl" / path).string(), token.line);
  };
  scan(candidate.rtl, kForbidden,
       [&](const std::string& path, const Token& token, std::string_view) {
         reject_at("policy", "{}: {} is for simulators only", place(path, token), token.text);
       });

  auto own = own_lines(design, kDropped);
  std::vector<std::string> dropped;
  scan(candidate.rtl, kDropped,
       [&](const std::string& path, const Token& token, std::string_view line) {
         if (own.extract(std::string(line)).empty()) {
           reject_at("policy",
                     "{}: {} is for simulators only, and a candidate may add no print or assertion",
                     place(path, token), token.text);
         }
         dropped.push_back(fmt::format("{} at {}", token.text, place(path, token)));
       });
  return dropped;
}

}  // namespace tandem

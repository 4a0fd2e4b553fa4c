// Typed reads from simdjson that keep the JSON path, so that each complaint can name it.
// Only the program reader includes this: simdjson is slow to compile.
#pragma once

#include <simdjson.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/text.h"

namespace tandem::grid {

namespace ondemand = simdjson::ondemand;

class JsonCursor {
 public:
  void enter(std::string_view key) { path_.push_back({.key = key}); }
  void leave() { path_.pop_back(); }

  template <class... Args>
  [[noreturn, gnu::noinline]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    std::string path;
    for (const auto& [key, index] : path_) {
      path += key.empty() ? fmt::format("[{}]", index) : "." + excerpt(key, 60);
    }
    bad_input("{}: {}", path.empty() ? "top level" : path.substr(1),
              excerpt(fmt::format(format, std::forward<Args>(args)...), 400));
  }

  [[gnu::always_inline]] static std::string_view key_of(ondemand::field& field) {
    const std::string_view raw = field.escaped_key();
    return has_escape(raw) ? field.unescaped_key(false).value() : raw;
  }

  template <class Type>
  [[gnu::always_inline]] Type get(ondemand::value& value, std::string_view kind) const {
    simdjson::simdjson_result<Type> result = value.get<Type>();
    if (result.error() != simdjson::SUCCESS) [[unlikely]]
      refuse_token(value.raw_json_token(), kind);
    return result.value_unsafe();
  }

  /// Unescaping copies, which for millions of plain names would cost as much as the parsing.
  std::string_view get_string(ondemand::value& value) const {
    const std::string_view token = value.raw_json_token();
    if (token.size() < 2 || token.front() != '"' || token.back() != '"' || has_escape(token)) {
      return get<std::string_view>(value, "a string");
    }
    std::ignore = value.get_raw_json_string().value();
    return token.substr(1, token.size() - 2);
  }
  std::int64_t get_integer(ondemand::value& value) const {
    return get<std::int64_t>(value, "an integer that fits in 64 bits");
  }

  template <class ReadItem>
  void read_list(ondemand::value& value, ReadItem read_item) {
    auto list = get<ondemand::array>(value, "a list");
    path_.emplace_back();
    for (ondemand::value item : list) {
      read_item(item);
      ++path_.back().index;
    }
    path_.pop_back();
  }

 private:
  /// One step of the JSON path: a key, or with no key an index into a list.
  struct PathStep {
    std::string_view key;
    std::size_t index = 0;
  };

  /// Names are a few letters long, too short to be worth a call to memchr.
  static bool has_escape(std::string_view text) {
    return std::ranges::any_of(text, [](char letter) { return letter == '\\'; });
  }

  [[noreturn, gnu::noinline]] void refuse_token(std::string_view token,
                                                std::string_view kind) const {
    fail("must be {}, not {}", kind, trim(token));
  }

  std::vector<PathStep> path_;
};

}  // namespace tandem::grid

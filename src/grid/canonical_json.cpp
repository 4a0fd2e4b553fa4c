#include "grid/canonical_json.h"

#include <algorithm>
#include <vector>

#include "core/error.h"
#include "core/json.h"
#include "core/text.h"

namespace tandem::grid {
namespace {

/// Receives nlohmann's parse events, and sorts each object's members in place as it closes.
class CanonicalWriter {
 public:
  std::string take() && { return std::move(out_); }

  bool null() { return scalar("null"); }
  bool boolean(bool value) { return scalar(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return scalar(fmt::format_int(value).c_str()); }
  bool number_unsigned(std::uint64_t value) { return scalar(fmt::format_int(value).c_str()); }
  static bool binary(Json::binary_t& /*never in text*/) { return false; }

  bool number_float(double value, const std::string& spelling) {
    const bool is_long_integer = spelling.find_first_of(".eE") == std::string::npos;
    if (is_long_integer) return scalar(spelling);
    const std::string shortest = fmt::format("{}", value);
    return scalar(shortest.find_first_of(".e") == std::string::npos ? shortest + ".0" : shortest);
  }

  bool string(const std::string& value) {
    begin_value();
    append_json_string(out_, value);
    return true;
  }

  bool start_array(std::size_t /*size*/) { return open('['); }
  bool start_object(std::size_t /*size*/) { return open('{'); }

  bool key(const std::string& name) {
    if (open_.back().items++ > 0) out_ += ',';
    members_.push_back({.key = name, .begin = out_.size()});
    append_json_string(out_, name);
    out_ += ':';
    return true;
  }

  bool end_array() { return close(']'); }

  bool end_object() {
    const auto members = std::span(members_).subspan(open_.back().first_member);
    if (std::ranges::adjacent_find(members, std::greater_equal{}, &Member::key) != members.end())
      sort(members);
    members_.resize(open_.back().first_member);
    return close('}');
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) {
    const std::string_view message = error.what();
    bad_input("{}: not valid JSON: {}", path(),
              excerpt(message.substr(message.find("] ") + 2), 300));
  }

 private:
  struct Member {
    std::string key;
    std::size_t begin = 0;
    std::string_view text;
  };

  struct Container {
    bool is_object = false;
    std::size_t items = 0;
    std::size_t first_member = 0;
  };

  void begin_value() {
    if (!open_.empty() && !open_.back().is_object && open_.back().items++ > 0) out_ += ',';
  }

  bool scalar(std::string_view text) {
    begin_value();
    out_ += text;
    return true;
  }

  bool open(char bracket) {
    if (open_.size() == kMaxJsonDepth)
      bad_input("{}: nested more than {} deep", excerpt(path(), 100), kMaxJsonDepth);
    begin_value();
    out_ += bracket;
    open_.push_back({.is_object = bracket == '{', .first_member = members_.size()});
    return true;
  }

  bool close(char bracket) {
    out_ += bracket;
    open_.pop_back();
    return true;
  }

  /// Of members with one key the last stands, as it does for the benchmark's parser.
  void sort(std::span<Member> members) {
    const std::size_t begin = members.front().begin;
    unsorted_.assign(out_, begin);
    for (std::size_t index = 0; index < members.size(); ++index) {
      const std::size_t end =
          index + 1 < members.size() ? members[index + 1].begin - 1 : out_.size();
      members[index].text = std::string_view(unsorted_).substr(members[index].begin - begin,
                                                               end - members[index].begin);
    }
    std::ranges::sort(members, {},
                      [](const Member& member) { return std::tie(member.key, member.begin); });
    out_.resize(begin);
    for (std::size_t index = 0; index < members.size(); ++index) {
      const bool is_last = index + 1 == members.size();
      if (is_last || members[index].key != members[index + 1].key)
        out_.append(members[index].text).append(is_last ? "" : ",");
    }
  }

  [[nodiscard]] std::string path() const {
    std::string path;
    for (const Container& container : open_) {
      if (container.items == 0) break;
      if (container.is_object) {
        path +=
            (path.empty() ? "" : ".") + members_[container.first_member + container.items - 1].key;
      } else {
        path += fmt::format("[{}]", container.items - 1);
      }
    }
    return path.empty() ? "top level" : path;
  }

  std::string out_;
  std::string unsorted_;
  std::vector<Container> open_;
  std::vector<Member> members_;  // of all open objects
};

}  // namespace

std::string canonical_json(std::string_view text) {
  CanonicalWriter writer;
  Json::sax_parse(text, &writer);
  return std::move(writer).take();
}

void append_json_string(std::string& out, std::string_view text) {
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  if (std::ranges::all_of(text, is_plain)) {
    out.append(1, '"').append(text).append(1, '"');
  } else {
    out += Json(text).dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
  }
}

}  // namespace tandem::grid

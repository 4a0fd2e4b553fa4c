#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/process.h"

namespace tandem::search {

/// The user's environment, which only agents and Ray's driver are given.
using Environment = std::map<std::string, std::string>;

/// This process's variables that are not empty.
[[nodiscard]] Environment user_environment();

/// A program on the user's PATH.
[[nodiscard]] std::optional<fs::path> find_on_path(std::string_view name);

/// How one of the user's programs ended, with the last line of its stderr.
[[nodiscard]] std::string last_gasp(const Outcome& outcome);

/// Takes model keys out of text. A key is the value of a variable whose name says that it is one,
/// or an "apiKey" in a variable that holds JSON.
class Redactor {
 public:
  explicit Redactor(const Environment& environment = user_environment());

  [[nodiscard]] std::string operator()(std::string text) const;

 private:
  std::vector<std::string> secrets_;
};

}  // namespace tandem::search

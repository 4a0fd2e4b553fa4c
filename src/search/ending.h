#pragma once

#include <array>
#include <string_view>

namespace tandem::search {

/// Why a search ended.
enum class Ending {
  done,
  control_rejected,
  out_of_time,
  out_of_settings,
  out_of_money,
  agents_failed,
  tools_failed,  ///< on some candidate, which stays pending
};

[[nodiscard]] constexpr std::string_view to_string(Ending ending) {
  constexpr std::array kNames{"done",
                              "control rejected",
                              "out of time",
                              "out of settings",
                              "out of money",
                              "the agent failed",
                              "a tool failed on a candidate"};
  return kNames.at(size_t(ending));
}

}  // namespace tandem::search

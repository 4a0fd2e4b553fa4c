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
};

[[nodiscard]] constexpr std::string_view to_string(Ending ending) {
  constexpr std::array kNames{"done",         "control rejected", "out of time", "out of settings",
                              "out of money", "every agent call failed"};
  return kNames.at(size_t(ending));
}

}  // namespace tandem::search

# Grid arithmetic is specified bit for bit, so the compiler must never fuse a multiply and an add.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
  -fno-semantic-interposition -fvisibility-inlines-hidden)
if(TANDEM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# Parsing these headers would otherwise be most of the build.
function(tandem_precompile target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <atomic> <chrono> <expected> <filesystem> <fstream> <functional> <future>
    <map> <memory> <mutex> <numeric> <optional> <random> <ranges> <set> <span> <string> <thread>
    <unordered_map> <unordered_set> <variant> <vector>
    <fmt/format.h> <fmt/ranges.h> <nlohmann/json.hpp> ${ARGN})
endfunction()

# For code that only calls the library, where build time matters and run time does not.
function(tandem_light target)
  target_compile_options(${target} PRIVATE -O0)
  tandem_precompile(${target} ${ARGN})
endfunction()

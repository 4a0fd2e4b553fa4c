# Grid arithmetic is specified bit for bit, so the compiler must never fuse a multiply and an add.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
  -fno-semantic-interposition -fvisibility-inlines-hidden)
if(TANDEM_SANITIZE)
  # Checks by call compile much faster, and the address sanitizer already reports a null pointer.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=null,vptr -fno-sanitize-recover=all
    --param=asan-instrumentation-with-call-threshold=0 -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# Compiles each folder's files as one, which instantiates their templates once and halves a cold
# build. File-local names must therefore differ within a folder.
function(tandem_unite target)
  if(NOT TANDEM_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes an included source file for a header, and misreads std::vector's inlined destructor.
  target_compile_options(${target} PRIVATE -Wno-subobject-linkage -Wno-free-nonheap-object)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
  endforeach()
endfunction()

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

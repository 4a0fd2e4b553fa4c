cmake_minimum_required(VERSION 3.31)
project(Tandem VERSION 0.1.0 LANGUAGES CXX)

option(TANDEM_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(TANDEM_UNITY "Compile a folder at a time; OFF makes rebuilds after small edits quicker" ON)
set(TANDEM_CHECK_TOOLS "" CACHE PATH "The environment of tests/environment.yml; enables the tests")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
# The build tree is laid out as an installation is, so the library finds its data the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(TANDEM_SHARE ${PROJECT_BINARY_DIR}/share/tandem)

include(cmake/dependencies.cmake)
include(cmake/runtimes.cmake)
include(cmake/compile_options.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|model/onnx)/[^/]*$")
add_library(tandem_library SHARED ${library_sources})
set_target_properties(tandem_library PROPERTIES OUTPUT_NAME tandem EXPORT_NAME tandem)
target_include_directories(tandem_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sdk>)
target_compile_features(tandem_library PUBLIC cxx_std_23)
target_link_libraries(tandem_library
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE ${TANDEM_PRIVATE_LIBRARIES} ${CMAKE_DL_LIBS})
target_link_options(tandem_library PRIVATE LINKER:-Bsymbolic-functions)
set_property(SOURCE src/core/installation.cpp APPEND PROPERTY
  COMPILE_DEFINITIONS TANDEM_VERSION="${PROJECT_VERSION}")
set_property(SOURCE src/core/installation.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)
# Highway compiles this file once for each instruction set, by including it again.
set_source_files_properties(src/grid/execute/strip.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
tandem_precompile(tandem_library)
tandem_unite(tandem_library)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(tandem ${cli_sources})
target_link_libraries(tandem PRIVATE tandem_library CLI11::CLI11)
tandem_light(tandem)
tandem_unite(tandem)

# Everything that the tandem command needs at run time.
add_custom_target(product DEPENDS tandem ${TANDEM_RUNTIMES})

include(cmake/share.cmake)
include(cmake/onnx.cmake)
include(cmake/python.cmake)
include(cmake/install.cmake)

if(TANDEM_CHECK_TOOLS)
  enable_testing()
  add_subdirectory(tests)
endif()

# One GoogleTest program for each folder that holds C++ tests.
find_package(GTest CONFIG REQUIRED PATHS ${TANDEM_CHECK_TOOLS} NO_DEFAULT_PATH)
find_package(rapidcheck CONFIG REQUIRED PATHS ${TANDEM_CHECK_TOOLS} NO_DEFAULT_PATH)

# Both environments hold some libraries; the toolchain's must be found first.
set(CMAKE_SKIP_BUILD_RPATH ON)
add_link_options(
  LINKER:-rpath,${CMAKE_LIBRARY_OUTPUT_DIRECTORY}:${TANDEM_TOOLCHAIN}/lib:${TANDEM_CHECK_TOOLS}/lib)

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC tandem_library GTest::gmock rapidcheck hwy::hwy TBB::tbb
  libdeflate::libdeflate_shared)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

tandem_light(test_main <gmock/gmock.h> <gtest/gtest.h>)

add_custom_target(unit_tests)
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE test_main)
  target_compile_options(test_${folder} PRIVATE -O0 -fPIC)
  set_target_properties(test_${folder} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_precompile_headers(test_${folder} REUSE_FROM test_main)
  tandem_unite(test_${folder})
  add_dependencies(test_${folder} product)
  add_dependencies(unit_tests test_${folder})
  add_test(NAME ${folder} COMMAND test_${folder} --gtest_brief=1)
endforeach()

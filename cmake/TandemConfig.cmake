# find_package(Tandem) gives the target Tandem::tandem. It is written out, not exported, because a
# wheel learns its prefix only when it is installed.
include(CMakeFindDependencyMacro)
get_filename_component(Tandem_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
file(READ "${Tandem_PREFIX}/share/tandem/toolchain" Tandem_TOOLCHAIN)
find_dependency(fmt CONFIG HINTS "${Tandem_TOOLCHAIN}")
find_dependency(nlohmann_json CONFIG HINTS "${Tandem_TOOLCHAIN}")

if(NOT TARGET Tandem::tandem)
  add_library(Tandem::tandem SHARED IMPORTED)
  set_target_properties(Tandem::tandem PROPERTIES
    IMPORTED_LOCATION "${Tandem_PREFIX}/lib/libtandem.so"
    IMPORTED_SONAME libtandem.so
    INTERFACE_INCLUDE_DIRECTORIES "${Tandem_PREFIX}/include/tandem"
    INTERFACE_COMPILE_FEATURES cxx_std_23
    INTERFACE_LINK_LIBRARIES "fmt::fmt;nlohmann_json::nlohmann_json")
endif()

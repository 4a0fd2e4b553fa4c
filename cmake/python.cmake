# The Python package. It is not part of `product`, so the first run does not wait for it.
option(TANDEM_PYTHON "Build the Python package" ON)
if(NOT TANDEM_PYTHON OR TANDEM_SANITIZE)
  return()
endif()

if(NOT Python_EXECUTABLE)
  set(Python_EXECUTABLE ${TANDEM_TOOLCHAIN}/bin/python3)
endif()
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED HINTS ${Python_SITELIB})

file(GLOB binding_sources CONFIGURE_DEPENDS python/bindings/*.cpp)
nanobind_add_module(tandem_python NOMINSIZE NB_SUPPRESS_WARNINGS ${binding_sources})
target_link_libraries(tandem_python PRIVATE tandem_library)
target_compile_options(tandem_python PRIVATE -O1)
target_compile_options(nanobind-static PRIVATE -w)

# As deep below lib/ as an installed package is, so that one search path finds the library.
set(package_folder ${PROJECT_BINARY_DIR}/lib/python/site-packages/tandem)
set_target_properties(tandem_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package_folder} UNITY_BUILD ON)
file(MAKE_DIRECTORY ${package_folder})
file(GLOB TANDEM_PYTHON_FILES CONFIGURE_DEPENDS python/tandem/*.py* python/tandem/py.typed)
foreach(source IN LISTS TANDEM_PYTHON_FILES)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package_folder}/${name} SYMBOLIC)
endforeach()

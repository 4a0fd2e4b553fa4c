# An installation is laid out as the build tree is: bin/, lib/ and share/tandem/. In a wheel these
# are its data, which pip puts at the environment's root.
include(CMakePackageConfigHelpers)

if(SKBUILD)
  set(root ${SKBUILD_DATA_DIR})
  set(site_packages .)
else()
  set(root .)
  set(site_packages lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages)
endif()

function(find_library_from target)
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH "${ARGN};${TANDEM_TOOLCHAIN}/lib" BUILD_WITH_INSTALL_RPATH ON)
endfunction()
find_library_from(tandem $ORIGIN/../lib)
find_library_from(tandem_library $ORIGIN)
find_library_from(tandem_onnx $ORIGIN)

install(TARGETS tandem tandem_library tandem_onnx
  RUNTIME DESTINATION ${root}/bin LIBRARY DESTINATION ${root}/lib)
install(TARGETS ${TANDEM_RUNTIMES} ARCHIVE DESTINATION ${root}/lib/tandem)
install(DIRECTORY ${TANDEM_SHARED_FOLDERS} examples DESTINATION ${root}/share/tandem
  PATTERN ".*" EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES ${TANDEM_SHARE}/toolchain ${TANDEM_SHARE}/plotly.min.js.gz
  DESTINATION ${root}/share/tandem)

# find_package(Tandem)
install(DIRECTORY src/ sdk/ DESTINATION ${root}/include/tandem
  FILES_MATCHING PATTERN *.h PATTERN cli EXCLUDE PATTERN onnx EXCLUDE PATTERN cells EXCLUDE)
write_basic_package_version_file(TandemConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/TandemConfig.cmake ${PROJECT_BINARY_DIR}/TandemConfigVersion.cmake
  DESTINATION ${root}/lib/cmake/Tandem)

if(TARGET tandem_python)
  # The second path is for `pip install --target`, which puts packages beside lib/.
  find_library_from(tandem_python $ORIGIN/../../.. $ORIGIN/../lib)
  install(TARGETS tandem_python LIBRARY DESTINATION ${site_packages}/tandem)
  install(FILES ${TANDEM_PYTHON_FILES} DESTINATION ${site_packages}/tandem)
endif()

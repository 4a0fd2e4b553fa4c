# The data folder, share/tandem: shipped designs, the candidates' headers, and where the tools are.
file(MAKE_DIRECTORY ${TANDEM_SHARE})
file(CONFIGURE OUTPUT ${TANDEM_SHARE}/toolchain CONTENT "${TANDEM_TOOLCHAIN}")
set(TANDEM_SHARED_FOLDERS assets designs docs sdk)
foreach(folder IN LISTS TANDEM_SHARED_FOLDERS)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${TANDEM_SHARE}/${folder} SYMBOLIC)
endforeach()

# The data folder, share/tandem: shipped designs, the candidates' headers, and where the tools are.
file(MAKE_DIRECTORY ${TANDEM_SHARE})
file(CONFIGURE OUTPUT ${TANDEM_SHARE}/toolchain CONTENT "${TANDEM_TOOLCHAIN}")
set(TANDEM_SHARED_FOLDERS assets designs docs sdk)
foreach(folder IN LISTS TANDEM_SHARED_FOLDERS)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${TANDEM_SHARE}/${folder} SYMBOLIC)
endforeach()

# Reports carry their plotting library, compressed, so that they open offline.
file(GLOB site_packages ${TANDEM_TOOLCHAIN}/lib/python3*/site-packages)
find_file(TANDEM_PLOTLY plotly/package_data/plotly.min.js PATHS ${site_packages} REQUIRED)
file(ARCHIVE_CREATE OUTPUT ${TANDEM_SHARE}/plotly.min.js.gz PATHS ${TANDEM_PLOTLY}
  FORMAT raw COMPRESSION GZip)

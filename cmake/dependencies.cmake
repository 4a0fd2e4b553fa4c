# The RTL tools' prefix is the toolchain: Tandem runs its compiler, Yosys and Verilator from there.
find_program(TANDEM_VERILATOR verilator_bin REQUIRED)
cmake_path(GET TANDEM_VERILATOR PARENT_PATH toolchain_bin)
cmake_path(GET toolchain_bin PARENT_PATH TANDEM_TOOLCHAIN)
list(PREPEND CMAKE_PREFIX_PATH ${TANDEM_TOOLCHAIN})

find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(libdeflate CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(simdjson CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

set(TANDEM_PRIVATE_LIBRARIES
  hwy::hwy libdeflate::libdeflate_shared OpenSSL::Crypto simdjson::simdjson ${SQLite3_LIBRARIES}
  TBB::tbb Threads::Threads yaml-cpp::yaml-cpp ZLIB::ZLIB ${XXHASH_LIBRARY})

# The fixed halves of the programs that Tandem builds while it runs, compiled once, here.
# Those programs are linked by a plain compiler call, so this comes before the project's options.
set(verilator_include ${TANDEM_TOOLCHAIN}/share/verilator/include)
add_library(encoder_runtime STATIC sdk/runtime/encoder_main.cpp sdk/runtime/knob_values.cpp)
add_library(reference_runtime STATIC sdk/runtime/reference_main.cpp sdk/runtime/knob_values.cpp)
add_library(simulator_runtime STATIC sdk/runtime/testbench.cpp sdk/runtime/axi_memory.cpp
  ${verilator_include}/verilated.cpp ${verilator_include}/verilated_threads.cpp
  ${verilator_include}/verilated_vcd_c.cpp)
target_include_directories(simulator_runtime SYSTEM PRIVATE
  ${verilator_include} ${verilator_include}/vltstd)

set(TANDEM_RUNTIMES encoder_runtime reference_runtime simulator_runtime)
foreach(runtime IN LISTS TANDEM_RUNTIMES)
  target_include_directories(${runtime} PRIVATE sdk)
  set_target_properties(${runtime} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tandem UNITY_BUILD ON)
endforeach()

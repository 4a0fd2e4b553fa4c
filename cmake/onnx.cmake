# The ONNX reader is a module, loaded on demand, so that other commands start without its libraries.
find_package(ONNX CONFIG REQUIRED)
add_library(tandem_onnx MODULE src/model/onnx/module.cpp)
target_link_libraries(tandem_onnx PRIVATE tandem_library ONNX::onnx ONNX::onnx_proto)
# It only copies messages, so build time matters more than run time.
target_compile_options(tandem_onnx PRIVATE -O0)
add_dependencies(product tandem_onnx)

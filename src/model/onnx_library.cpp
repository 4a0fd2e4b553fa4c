#include "model/onnx_library.h"

#include <dlfcn.h>

#include "core/installation.h"

namespace tandem::model {

const OnnxLibrary& onnx_library() {
  static const OnnxLibrary* const library = [] {
    const fs::path file = install_prefix() / "lib/libtandem_onnx.so";
    void* module = dlopen(file.c_str(), RTLD_LAZY);
    void* entry = module != nullptr ? dlsym(module, "tandem_onnx_library") : nullptr;
    if (entry == nullptr) tool_failed("cannot load the ONNX reader: {}", dlerror());
    return reinterpret_cast<const OnnxLibrary* (*)()>(entry)();
  }();
  return *library;
}

}  // namespace tandem::model

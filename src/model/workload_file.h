#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/files.h"
#include "nest/shape.h"

namespace tandem {

/// Values for a model's symbolic sizes, by name.
using SymbolicSizes = std::map<std::string, int64_t>;

/// Reads settings as users type them: "batch=1". Throws InputError.
[[nodiscard]] SymbolicSizes parse_symbolic_sizes(const std::vector<std::string>& settings);

/// The matrix work of an ONNX model (.onnx), a SCALE-Sim table (.csv) or Timeloop problems (.yaml,
/// .yml or a folder of them), in order. Layers of equal shape come once, with their count. Throws
/// InputError.
[[nodiscard]] std::vector<Layer> read_workload_file(const fs::path& path,
                                                    const SymbolicSizes& sizes = {});

}  // namespace tandem

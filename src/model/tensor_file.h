#pragma once

#include "model/onnx_library.h"

namespace tandem::model {

/// A NumPy array file's contents. Throws InputError.
[[nodiscard]] Tensor parse_npy(std::string_view bytes);
[[nodiscard]] std::string npy_bytes(const Tensor& tensor);

/// Reads .npy or ONNX .pb files as a graph's inputs. Each is FILE or NAME=FILE. Plain files go by
/// their own names if all of those are the graph's, and otherwise in order. Throws InputError.
[[nodiscard]] Tensors read_inputs(const Graph& graph, const std::vector<std::string>& files);

/// Writes each tensor in `folder` under its own name, made safe, with `extension` (".npy" or
/// ".pb").
std::vector<fs::path> write_outputs(const std::vector<NamedTensor>& outputs, const fs::path& folder,
                                    std::string_view extension);

}  // namespace tandem::model

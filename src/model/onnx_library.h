#pragma once

#include "core/files.h"
#include "model/graph.h"

namespace tandem::model {

/// Where only shapes are wanted, values are kept for tensors of up to this many elements: enough
/// for quantisation tables, and for the arithmetic that models do on shapes.
inline constexpr int64_t kSmallTensor = int64_t{1} << 18;

/// What is wanted of a model.
enum class Wanted { shapes, values };

struct NamedTensor {
  std::string name;
  Tensor tensor;
};

/// The ONNX and Protobuf libraries. Loading them would slow the start of every command, so they sit
/// behind this interface in a module of their own (model/onnx/). Methods throw InputError.
class OnnxLibrary {
 public:
  virtual ~OnnxLibrary() = default;

  /// With its functions inlined and its Constant nodes among the constants.
  [[nodiscard]] virtual Graph read_graph(const fs::path& file, Wanted wanted) const = 0;

  /// Checks a standard operator against its schema, and gives the type and shape of each output
  /// that follows from its inputs. An absent input is null.
  [[nodiscard]] virtual std::vector<std::optional<Tensor>> infer_outputs(
      const Node& node, const std::vector<const Tensor*>& inputs) const = 0;

  [[nodiscard]] virtual NamedTensor parse_tensor(const std::string& bytes) const = 0;
  [[nodiscard]] virtual std::string serialise(const NamedTensor& tensor) const = 0;
};

/// Loads the module on first use. Throws ToolError if it cannot.
[[nodiscard]] const OnnxLibrary& onnx_library();

}  // namespace tandem::model

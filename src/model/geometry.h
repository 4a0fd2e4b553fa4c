#pragma once

#include "model/matrix_layer.h"
#include "tandem/workload.h"

namespace tandem::model {

/// How a layer's ONNX tensors correspond to a Workload's, whose result is a matrix with a row for
/// each output pixel and a column for each output channel. Methods throw InputError.
class Geometry {
 public:
  /// `layer` must outlive this object.
  explicit Geometry(const MatrixLayer& layer);

  /// The sizes alone: a plain int8 workload.
  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] int64_t channels() const { return int64_t{workload_.groups} * workload_.n; }
  [[nodiscard]] const Sizes& output_shape() const { return output_; }

  /// The operands in the index order of tandem/workload.h.
  [[nodiscard]] Tensor arranged_a() const;
  [[nodiscard]] Tensor arranged_b() const;
  /// A result in that order, as ONNX has it.
  [[nodiscard]] Tensor restored(const Tensor& result) const;

  /// A's scale or zero point: one value if all are equal, or else one for each row.
  [[nodiscard]] std::vector<double> by_row(const Tensor& table) const;
  /// B's: one value, one for each channel, or one for each image and channel.
  [[nodiscard]] std::vector<double> by_column(const Tensor& table) const;
  /// A bias: one value for each channel, or one for each element of the result.
  [[nodiscard]] std::vector<double> by_element(const Tensor& bias) const;

 private:
  void measure_convolution();
  void measure_product();
  [[nodiscard]] Sizes batch_of(int64_t rows, int64_t columns) const;
  [[nodiscard]] Tensor as_matrices(const Tensor& tensor, bool is_a) const;

  const MatrixLayer& layer_;
  bool convolution_;
  Workload workload_;
  Sizes output_;
  Sizes batch_;  ///< a product's leading axes
};

}  // namespace tandem::model

#pragma once

#include <functional>
#include <span>

#include "model/geometry.h"
#include "nest/operands.h"

namespace tandem::model {

/// How much of a layer the machine is asked to do. Each choice leaves more to the host.
enum class Share {
  all,       ///< whatever a Workload can express
  sums,      ///< int32 sums, with the zero points taken off
  raw_sums,  ///< int32 sums of the bytes as they are
};

/// A layer as a workload, and the rest of it for the host. Methods throw InputError.
class Lowering {
 public:
  /// `layer` must outlive this object.
  Lowering(const MatrixLayer& layer, Share share);

  /// For a layer that is not quantised, a plain int8 workload of its sizes.
  [[nodiscard]] const Workload& workload() const { return workload_; }
  /// The layer's output, without values.
  [[nodiscard]] Tensor output() const { return {layer_.y_type, geometry_.output_shape()}; }

  /// The steps that the workload leaves to the host, in words.
  [[nodiscard]] std::vector<std::string> host_steps() const;

  [[nodiscard]] Operands operands() const;
  /// The layer's output, from the workload's dense result.
  [[nodiscard]] Tensor finish(const Operands& operands, std::span<const uint8_t> result) const;

 private:
  /// Values that repeat with the period of their length.
  using Table = std::vector<double>;

  /// Called with an element of the result, and its places in A's tables and in B's.
  using Visit = std::function<void(int64_t element, int64_t row, int64_t column)>;

  void for_each_element(const Visit& visit) const;
  [[nodiscard]] float scale(int64_t row, int64_t column) const;
  [[nodiscard]] bool machine_can_requantise() const;
  [[nodiscard]] bool zeros_on_host() const;
  void take_off_zero_points(const Operands& operands, const Tensor& sums) const;

  const MatrixLayer& layer_;
  Geometry geometry_;
  Workload workload_;
  Table a_zero_{0}, b_zero_{0}, a_scale_{1}, b_scale_{1}, bias_{0};
  float alpha_;
};

}  // namespace tandem::model

#include "model/geometry.h"

#include <fmt/ranges.h>

#include "model/window.h"
#include "nest/shape.h"

namespace tandem::model {
namespace {

/// A tensor's values, cut to the first `period` of them if they only repeat those.
std::vector<double> values_of(const Tensor& tensor, int64_t period) {
  std::vector<double> values = tensor.reals();
  if (values.empty()) bad_input("a scale, zero point or bias is empty");
  if (period < std::ssize(values) &&
      std::equal(values.begin() + period, values.end(), values.begin())) {
    values.resize(period);
  }
  return values;
}

Tensor without_values(const Tensor& tensor) { return {tensor.type, tensor.shape}; }

[[noreturn]] void refuse_table(std::string_view operand, std::string_view allowed) {
  bad_input("the scale or zero point of its {} varies within a sum; quantise {}", operand, allowed);
}

}  // namespace

Geometry::Geometry(const MatrixLayer& layer)
    : layer_(layer), convolution_(layer.node->op.contains("Conv")) {
  if (convolution_) {
    measure_convolution();
  } else {
    measure_product();
  }
}

void Geometry::measure_convolution() {
  const Sizes &x = layer_.a.codes.shape, &w = layer_.b.codes.shape;
  if (w.size() < 3) bad_input("its weights of shape {} have no kernel", w);
  std::tie(workload_.rows, workload_.columns) =
      window_of(*layer_.node, x, {w.begin() + 2, w.end()});
  const int32_t groups = extent(layer_.node->integer("group", 1), "group");
  if (x[1] / groups != w[1] || x[1] % groups != 0 || w[0] % groups != 0) {
    bad_input("weights of shape {} in {} groups do not fit an input of {}", w, groups, x);
  }
  workload_.images = extent(x[0], "the batch");
  workload_.groups = groups;
  workload_.k = extent(w[1], "the number of input channels");
  workload_.n = extent(w[0] / groups, "the number of filters");
  check_workload(workload_);
  output_ = {x[0], w[0], workload_.rows.output(), workload_.columns.output()};
  if (x.size() == 3) output_.erase(output_.begin() + 2);
}

void Geometry::measure_product() {
  const Tensor &a_codes = layer_.a.codes, &b_codes = layer_.b.codes;
  if (a_codes.rank() == 0 || b_codes.rank() == 0) bad_input("it multiplies a scalar");
  const Sizes a = as_matrices(without_values(a_codes), true).shape;
  const Sizes b = as_matrices(without_values(b_codes), false).shape;
  const int64_t m = a.end()[-2], k = a.back(), n = b.back();
  bool fits = k == b.end()[-2];
  for (size_t back = std::max(a.size(), b.size()); back > 2; --back) {
    const int64_t of_a = back <= a.size() ? a[a.size() - back] : 1;
    const int64_t of_b = back <= b.size() ? b[b.size() - back] : 1;
    fits = fits && (of_a == of_b || of_a == 1 || of_b == 1);
    batch_.push_back(of_a == 1 ? of_b : of_a);
  }
  if (!fits) bad_input("it cannot multiply {} by {}", a, b);

  // Images that share their weights are one tall matrix.
  const bool shared = count_of({b.begin(), b.end() - 2}) == 1;
  workload_ = Workload::gemm(extent(shared ? count_of(batch_of(m, 1)) : m, "M"), extent(k, "K"),
                             extent(n, "N"));
  workload_.weights_per_image = !shared;
  workload_.images = shared ? 1 : extent(count_of(batch_), "the batch");
  output_ = batch_;
  if (a_codes.rank() > 1) output_.push_back(m);
  if (b_codes.rank() > 1) output_.push_back(n);
}

Sizes Geometry::batch_of(int64_t rows, int64_t columns) const {
  Sizes shape = batch_;
  shape.insert(shape.end(), {rows, columns});
  return shape;
}

/// With its last two axes as (M, K) for A, or (K, N) for B.
Tensor Geometry::as_matrices(const Tensor& tensor, bool is_a) const {
  if (tensor.rank() == 1) {
    return reshaped(tensor, is_a ? Sizes{1, tensor.count()} : Sizes{tensor.count(), 1});
  }
  if (layer_.node->integer(is_a ? "transA" : "transB") == 0) return tensor;
  if (tensor.rank() != 2) bad_input("it transposes {}, which is not a matrix", tensor.shape);
  return transposed(tensor, {1, 0});
}

Tensor Geometry::arranged_a() const {
  const Workload& w = workload_;
  if (convolution_) {
    const Sizes planes{w.images, int64_t{w.groups} * w.k, int64_t{w.rows.input} * w.columns.input};
    return transposed(reshaped(layer_.a.codes, planes), {0, 2, 1});
  }
  const Tensor a = as_matrices(layer_.a.codes, true);
  return expanded(a, batch_of(a.shape.end()[-2], w.k));
}

Tensor Geometry::arranged_b() const {
  const Workload& w = workload_;
  if (convolution_) {
    return transposed(reshaped(layer_.b.codes, {w.groups, w.n, w.k, w.taps()}), {0, 3, 2, 1});
  }
  const Tensor b = as_matrices(layer_.b.codes, false);
  return w.weights_per_image ? expanded(b, batch_of(w.k, w.n)) : b;
}

Tensor Geometry::restored(const Tensor& result) const {
  if (!convolution_) return reshaped(result, output_);
  const Sizes pixels{workload_.images, workload_.m() / workload_.images, channels()};
  return reshaped(transposed(reshaped(result, pixels), {0, 2, 1}), output_);
}

std::vector<double> Geometry::by_row(const Tensor& table) const {
  if (auto values = values_of(table, 1); values.size() == 1) return values;
  const Operand& a = layer_.a;
  if (convolution_ || a.codes.rank() == 1) refuse_table("input", "it as one tensor");
  const int64_t axis = a.axis.value_or(layer_.node->integer("transA") != 0 ? -1 : -2);
  const Tensor rows = as_matrices(along(table, axis, a.codes), true);
  if (rows.shape.back() != 1) refuse_table("input", "it as one tensor or by row");
  return values_of(expanded(rows, batch_of(workload_.m() / count_of(batch_), 1)), 1);
}

std::vector<double> Geometry::by_column(const Tensor& table) const {
  if (auto values = values_of(table, 1); values.size() == 1) return values;
  const Operand& b = layer_.b;
  const bool first = convolution_ || layer_.node->integer("transB") != 0;
  Tensor columns = along(table, b.axis.value_or(first ? 0 : -1), b.codes);
  if (convolution_) {
    if (columns.shape[0] != channels() || columns.count() != channels()) {
      refuse_table("weights", "them by output channel");
    }
    return values_of(columns, channels());
  }
  columns = as_matrices(columns, false);
  if (columns.shape.end()[-2] != 1) refuse_table("weights", "them by output channel");
  const Sizes shape = workload_.weights_per_image ? batch_of(1, channels()) : Sizes{channels()};
  return values_of(expanded(columns, shape), channels());
}

std::vector<double> Geometry::by_element(const Tensor& bias) const {
  const bool by_channel = bias.rank() < 2 || bias.count() == bias.shape.back();
  const Sizes shape{by_channel ? 1 : workload_.m(), channels()};
  return values_of(expanded(bias, shape), channels());
}

}  // namespace tandem::model

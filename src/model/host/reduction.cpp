// Operators that combine the elements along some axes or in a window.
#include <cmath>
#include <numeric>
#include <span>

#include "model/host/host.h"
#include "model/window.h"

namespace tandem::model {
namespace {

using Row = std::span<double>;
using Reduce = double (*)(Row);

double sum(Row row) { return std::accumulate(row.begin(), row.end(), 0.0); }
double mean(Row row) { return sum(row) / static_cast<double>(row.size()); }
double squares(Row row) { return std::inner_product(row.begin(), row.end(), row.begin(), 0.0); }
double length(Row row) { return std::sqrt(squares(row)); }
double product(Row row) { return std::accumulate(row.begin(), row.end(), 1.0, std::multiplies()); }
double largest(Row row) { return row.empty() ? -INFINITY : std::ranges::max(row); }
double smallest(Row row) { return row.empty() ? INFINITY : std::ranges::min(row); }

Sizes axes_from(int64_t first, const Tensor& x) {
  Sizes axes;
  for (int64_t axis = first; axis < x.rank(); ++axis) axes.push_back(axis);
  return axes;
}

/// A tensor as rows, each holding the elements along some axes.
class Rows {
 public:
  Rows(const Tensor& x, const Sizes& axes) {
    Sizes inner;
    for (const int64_t axis : axes) inner.push_back(x.axis(axis));
    for (int64_t axis = 0; axis < x.rank(); ++axis) {
      if (!std::ranges::contains(inner, axis)) order_.push_back(axis);
    }
    const auto outer = std::ssize(order_);
    order_.append_range(inner);
    moved_ = transposed(x, order_);
    count_ = count_of({moved_.shape.begin(), moved_.shape.begin() + outer});
    row_.resize(count_of({moved_.shape.begin() + outer, moved_.shape.end()}));
  }

  /// Gives one element for each row.
  void reduce(const Call& call, const std::function<double(Row)>& function) {
    const Tensor& out = call.allocate();
    for (int64_t i = 0; i < count_; ++i) out.set_real(i, function(row(i)));
  }

  /// The tensor with each row changed in place by `function`.
  Tensor transformed(const std::function<void(Row)>& function) {
    for (int64_t i = 0, place = 0; i < count_; ++i) {
      function(row(i));
      for (const double value : row_) moved_.set_real(place++, value);
    }
    Sizes back(order_.size());
    for (int64_t axis = 0; axis < std::ssize(back); ++axis) back.at(order_[axis]) = axis;
    return transposed(moved_, back);
  }

 private:
  Row row(int64_t index) {
    int64_t place = index * std::ssize(row_);
    for (double& value : row_) value = moved_.real(place++);
    return row_;
  }

  Sizes order_;
  Tensor moved_;
  int64_t count_;
  std::vector<double> row_;
};

Kernel reduction(Reduce function) {
  return [=](const Call& call) {
    Sizes axes = call.list("axes", 1);
    if (axes.empty() && call.node.integer("noop_with_empty_axes") == 0) {
      axes = axes_from(0, call.input());
    }
    Rows(call.input(), axes).reduce(call, function);
  };
}

Kernel global_pool(Reduce function) {
  return [=](const Call& call) {
    Rows(call.input(), axes_from(2, call.input())).reduce(call, function);
  };
}

Kernel place_of(Reduce extreme) {
  return [=](const Call& call) {
    const bool last = call.node.integer("select_last_index") != 0;
    Rows(call.input(), {call.node.integer("axis")}).reduce(call, [=](Row row) {
      const double wanted = extreme(row);
      const auto found =
          last ? std::ranges::find_last(row, wanted).begin() : std::ranges::find(row, wanted);
      return static_cast<double>(found - row.begin());
    });
  };
}

void softmax(const Call& call) {
  const Tensor& x = call.input();
  const Sizes axes = call.node.opset >= 13 ? Sizes{call.node.integer("axis", -1)}
                                           : axes_from(x.axis(call.node.integer("axis", 1)), x);
  const bool logarithm = call.node.op == "LogSoftmax";
  call.give(Rows(x, axes).transformed([=](Row row) {
    const double peak = largest(row);
    double total = 0;
    for (const double value : row) total += std::exp(value - peak);
    for (double& value : row) {
      value = logarithm ? value - peak - std::log(total) : std::exp(value - peak) / total;
    }
  }));
}

void running_sum(const Call& call) {
  const bool reverse = call.node.integer("reverse") != 0;
  const bool exclusive = call.node.integer("exclusive") != 0;
  call.give(Rows(call.input(), {call.input(1).integer(0)}).transformed([=](Row row) {
    if (reverse) std::ranges::reverse(row);
    double total = 0;
    for (double& value : row) {
      const double before = std::exchange(total, total + value);
      value = exclusive ? before : total;
    }
    if (reverse) std::ranges::reverse(row);
  }));
}

void local_response(const Call& call) {
  const int64_t size = extent(call.node.integer("size"), "its size");
  const double alpha = call.node.get("alpha", 1e-4F) / static_cast<double>(size);
  const float beta = call.node.get("beta", 0.75F), bias = call.node.get("bias", 1.0F);
  call.give(Rows(call.input(), {1}).transformed([=](Row row) {
    std::vector<double> before(row.begin(), row.end());
    for (int64_t i = 0; i < std::ssize(row); ++i) {
      const Row near(before.begin() + std::max<int64_t>(i - (size - 1) / 2, 0),
                     before.begin() + std::min(i + size / 2 + 1, std::ssize(row)));
      row[i] /= std::pow(bias + alpha * squares(near), beta);
    }
  }));
}

/// Gives the axes from `first` on a mean of 0 and a variance of 1, then scales and shifts them.
void standardise(const Call& call, int64_t first, Tensor scale, Tensor bias) {
  const Tensor& x = call.input();
  const float epsilon = call.node.get("epsilon", 1e-5F);
  const Tensor out = Rows(x, axes_from(first, x)).transformed([=](Row row) {
    const double centre = mean(row);
    double variance = 0;
    for (const double value : row) variance += (value - centre) * (value - centre);
    variance /= static_cast<double>(row.size());
    for (double& value : row) value = (value - centre) / std::sqrt(variance + epsilon);
  });
  scale = expanded(scale, x.shape);
  bias = expanded(bias, x.shape);
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    out.set_real(i, out.real(i) * scale.real(i) + bias.real(i));
  }
  call.give(out);
}

void layer_normalisation(const Call& call) {
  const Tensor& x = call.input();
  standardise(call, x.axis(call.node.integer("axis", -1)), call.input(1),
              call.has(2) ? call.input(2) : Tensor::zeros(x.type, {}));
}

void instance_normalisation(const Call& call) {
  const Tensor& x = call.input();
  standardise(call, 2, along(call.input(1), 1, x), along(call.input(2), 1, x));
}

/// The places that one output reads along an axis, with or without those in the padding.
Sizes places(const Axis& axis, int64_t output, bool padded) {
  const int64_t first = padded ? -axis.pad_before : 0;
  const int64_t end = int64_t{axis.input} + (padded ? axis.pad_after : 0);
  Sizes inside;
  for (int64_t tap = 0; tap < axis.taps; ++tap) {
    const int64_t at = output * axis.stride + tap * axis.dilation - axis.pad_before;
    if (at >= first && at < end) inside.push_back(at);
  }
  return inside;
}

void pool(const Call& call) {
  const Tensor& x = call.input();
  const auto [rows, columns] =
      window_of(call.node, x.shape, call.node.get("kernel_shape", Sizes{}));
  const bool average = call.node.op == "AveragePool";
  const bool padded = call.node.integer("count_include_pad") != 0;
  const Tensor& out = call.allocate();
  const int64_t width = out.shape.back();
  const int64_t pixels = count_of({out.shape.begin() + 2, out.shape.end()});
  for (int64_t pixel = 0; pixel < pixels; ++pixel) {
    const Sizes ys = places(rows, pixel / width, false), xs = places(columns, pixel % width, false);
    const auto divisor = static_cast<float>(places(rows, pixel / width, padded).size() *
                                            places(columns, pixel % width, padded).size());
    for (int64_t plane = 0; plane < x.shape[0] * x.shape[1]; ++plane) {
      float total = 0;  // in float32 and in this order, as ONNX Runtime adds
      double peak = -INFINITY;
      for (const int64_t y : ys) {
        for (const int64_t column : xs) {
          const double value = x.real((plane * rows.input + y) * columns.input + column);
          total += static_cast<float>(value);
          peak = std::max(peak, value);
        }
      }
      out.set_real(plane * pixels + pixel, average ? total / divisor : peak);
    }
  }
}

}  // namespace

Kernels reduction_kernels() {
  Kernels all;
  all["ReduceSum"] = reduction(sum);
  all["ReduceMean"] = reduction(mean);
  all["ReduceProd"] = reduction(product);
  all["ReduceSumSquare"] = reduction(squares);
  all["ReduceL2"] = reduction(length);
  all["ReduceMax"] = reduction(largest);
  all["ReduceMin"] = reduction(smallest);
  all["GlobalAveragePool"] = global_pool(mean);
  all["GlobalMaxPool"] = global_pool(largest);
  all["ArgMax"] = place_of(largest);
  all["ArgMin"] = place_of(smallest);
  all["Softmax"] = all["LogSoftmax"] = softmax;
  all["LayerNormalization"] = layer_normalisation;
  all["InstanceNormalization"] = instance_normalisation;
  all["LRN"] = local_response;
  all["CumSum"] = running_sum;
  all["AveragePool"] = all["MaxPool"] = pool;
  return all;
}

}  // namespace tandem::model

#include "model/lowering.h"

#include "model/host/host.h"
#include "nest/shape.h"

namespace tandem::model {
namespace {

double at(const std::vector<double>& table, int64_t index) { return table[index % table.size()]; }
int64_t whole(const std::vector<double>& table, int64_t index) {
  return static_cast<int64_t>(at(table, index));
}
bool is_zero(const std::vector<double>& table) { return table.size() == 1 && table[0] == 0; }

}  // namespace

Lowering::Lowering(const MatrixLayer& layer, Share share)
    : layer_(layer),
      geometry_(layer),
      workload_(geometry_.workload()),
      alpha_(layer.node->get("alpha", 1.0F)) {
  if (layer.quantised()) {
    // A table whose values are not known is taken to be one that is not zero.
    const auto read = [&](Table& table, const std::optional<Tensor>& tensor, auto arrange) {
      if (tensor) table = tensor->bytes ? (geometry_.*arrange)(*tensor) : Table{1};
    };
    read(a_zero_, layer.a.zero, &Geometry::by_row);
    read(a_scale_, layer.a.scale, &Geometry::by_row);
    read(b_zero_, layer.b.zero, &Geometry::by_column);
    read(b_scale_, layer.b.scale, &Geometry::by_column);
    read(bias_, layer.bias, &Geometry::by_element);

    const int64_t channels = geometry_.channels();
    const bool zeros =
        share != Share::raw_sums && a_zero_.size() == 1 && ssize(b_zero_) <= channels;
    const bool bias = share == Share::all && ssize(bias_) <= channels;
    const bool requantised = zeros && bias && machine_can_requantise();
    workload_.a_unsigned = layer.a.codes.type == Type::uint8;
    workload_.b_unsigned = layer.b.codes.type == Type::uint8;
    workload_.a_zero_point = zeros && !is_zero(a_zero_);
    workload_.b_zero_point = zeros && !is_zero(b_zero_);
    workload_.bias = bias && layer.bias;
    workload_.result = requantised ? Result::requantised : Result::int32;
    workload_.relu = requantised && layer.relu;
    workload_.c_unsigned = requantised && layer.y_type == Type::uint8;
  }
  check_workload(workload_);
}

/// In float32 and in this order, as ONNX Runtime computes it.
float Lowering::scale(int64_t row, int64_t column) const {
  return alpha_ * static_cast<float>(at(a_scale_, row)) * static_cast<float>(at(b_scale_, column)) /
         layer_.y_scale.value_or(1);
}

bool Lowering::machine_can_requantise() const {
  if (!layer_.y_scale || a_scale_.size() > 1 || ssize(b_scale_) > geometry_.channels())
    return false;
  for (int64_t column = 0; column < ssize(b_scale_); ++column) {
    const bool in_range = scale(0, column) >= 0x1p-30F && scale(0, column) < 0x1p8F;
    if (!in_range) return false;
  }
  return true;
}

bool Lowering::zeros_on_host() const {
  return !workload_.a_zero_point && !workload_.b_zero_point &&
         !(is_zero(a_zero_) && is_zero(b_zero_));
}

std::vector<std::string> Lowering::host_steps() const {
  std::vector<std::string> steps;
  if (workload_.result == Result::requantised) return steps;
  if (zeros_on_host()) steps.emplace_back("zero points");
  if (layer_.addend || (layer_.bias && !workload_.bias)) steps.emplace_back("bias");
  if (layer_.relu) steps.emplace_back("relu");
  if (layer_.a.scale) steps.emplace_back(layer_.y_scale ? "requantisation" : "scaling");
  return steps;
}

Operands Lowering::operands() const {
  const auto bytes_of = [](const Tensor& tensor) {
    const char* first = tensor.element(0);
    return std::vector<uint8_t>(first, first + tensor.count());
  };
  Operands operands{.a = bytes_of(geometry_.arranged_a()), .b = bytes_of(geometry_.arranged_b())};
  const bool requantised = workload_.result == Result::requantised;
  if (workload_.a_zero_point) operands.a_zero = whole(a_zero_, 0);
  if (requantised) operands.c_zero = layer_.y_zero;
  for (int64_t channel = 0; channel < geometry_.channels(); ++channel) {
    if (workload_.b_zero_point) operands.b_zeros.push_back(whole(b_zero_, channel));
    if (workload_.bias) operands.biases.push_back(whole(bias_, channel));
    if (requantised) operands.scales.push_back(scale(0, channel));
  }
  return operands;
}

// Over the taps inside the image, sum (a - p)(b - q) = sum ab - q sum a - p sum (b - q). The two
// sums on the right have one operand each, so they are the same workload with ones for the other.
void Lowering::take_off_zero_points(const Operands& operands, const Tensor& sums) const {
  const auto summed = [&](const Operands& factors) {
    Workload plain = workload_;
    plain.bias = false;
    const std::vector<uint8_t> result = golden_result(plain, factors);
    return Tensor::from_bytes(Type::int32, sums.shape, {result.begin(), result.end()});
  };
  const std::vector<uint8_t> a_ones(operands.a.size(), 1), b_ones(operands.b.size(), 1);
  const Tensor of_a = summed({.a = operands.a, .b = b_ones});
  const Tensor of_b = summed({.a = a_ones, .b = operands.b});
  const Tensor terms = summed({.a = a_ones, .b = b_ones});
  for_each_element([&](int64_t i, int64_t row, int64_t column) {
    const int64_t p = whole(a_zero_, row), q = whole(b_zero_, column);
    sums.set_integer(
        i, sums.integer(i) - q * of_a.integer(i) - p * (of_b.integer(i) - q * terms.integer(i)));
  });
}

void Lowering::for_each_element(const Visit& visit) const {
  const int64_t channels = geometry_.channels();
  const int64_t rows_in_image = workload_.m() / workload_.images;
  for (int64_t row = 0, i = 0; row < workload_.m(); ++row) {
    for (int64_t channel = 0; channel < channels; ++channel) {
      visit(i++, row, row / rows_in_image * channels + channel);
    }
  }
}

Tensor Lowering::finish(const Operands& operands, std::span<const uint8_t> result) const {
  const bool done = workload_.result == Result::requantised;
  const Tensor sums =
      Tensor::from_bytes(done ? layer_.y_type : Type::int32, {workload_.m(), geometry_.channels()},
                         {result.begin(), result.end()});
  if (done) return geometry_.restored(sums);
  if (zeros_on_host()) take_off_zero_points(operands, sums);
  if (!layer_.a.scale) return geometry_.restored(sums);

  const Table addend = layer_.addend ? geometry_.by_element(*layer_.addend) : Table{0};
  const float beta = layer_.node->get("beta", 1.0F);
  const Tensor out = Tensor::zeros(layer_.y_type, sums.shape);
  for_each_element([&](int64_t i, int64_t row, int64_t column) {
    const auto sum = static_cast<int32_t>(sums.integer(i) + (workload_.bias ? 0 : whole(bias_, i)));
    const float scaled = static_cast<float>(sum) * scale(row, column);
    if (layer_.y_scale) {
      const float kept = layer_.relu ? std::max(scaled, 0.0F) : scaled;
      out.set_integer(i, quantise(kept, layer_.y_zero, out.type));
    } else {
      out.set_real(i, scaled + beta * static_cast<float>(at(addend, i)));
    }
  });
  return geometry_.restored(out);
}

}  // namespace tandem::model

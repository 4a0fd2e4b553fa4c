// Operators that make each element from the same element of their inputs. Arithmetic on float32 is
// done in double and rounded once, which for + - * / and sqrt is exactly float32 arithmetic.
#include <cmath>
#include <numbers>

#include "model/host/host.h"

namespace tandem::model {
namespace {

using Real = double (*)(double, double);
using Whole = int64_t (*)(int64_t, int64_t);

void map_reals(const Call& call, const std::function<double(double)>& function) {
  const Tensor& out = call.allocate();
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    out.set_real(i, function(call.input().real(i)));
  }
}

Kernel unary(double (*function)(double)) {
  return [=](const Call& call) { map_reals(call, function); };
}

/// Folds any number of broadcast inputs, from the left. Integers use `whole` if there is one.
Kernel folded(Real real, Whole whole = nullptr) {
  return [=](const Call& call) {
    Tensor left = expanded(call.input(), call.outputs[0].shape);
    for (size_t next = 1; next < call.inputs.size(); ++next) {
      const Tensor right = expanded(call.input(next), left.shape);
      const Tensor& out = call.allocate();
      for (int64_t i = 0, count = out.count(); i < count; ++i) {
        if (whole != nullptr && !is_float(left.type)) {
          out.set_integer(i, whole(left.integer(i), right.integer(i)));
        } else {
          out.set_real(i, real(left.real(i), right.real(i)));
        }
      }
      left = out;
    }
    call.give(left);
  };
}

/// An operation that wraps around on integers.
template <typename Operation>
Kernel arithmetic() {
  return folded([](double a, double b) -> double { return Operation()(a, b); },
                [](int64_t a, int64_t b) -> int64_t {
                  return Operation()(static_cast<uint64_t>(a), static_cast<uint64_t>(b));
                });
}

template <typename Test>
Kernel predicate() {
  return folded([](double a, double b) -> double { return Test()(a, b); },
                [](int64_t a, int64_t b) -> int64_t { return Test()(a, b); });
}

int64_t quotient(int64_t a, int64_t b) {
  if (b == 0 || (b == -1 && a == INT64_MIN)) bad_input("it divides {} by {}", a, b);
  return a / b;
}

void modulo(const Call& call) {
  const Real truncating = [](double a, double b) { return std::fmod(a, b); };
  const Real flooring = [](double a, double b) { return a - std::floor(a / b) * b; };
  folded(call.node.integer("fmod") != 0 ? truncating : flooring)(call);
}

void cast(const Call& call) {
  if (is_float(call.input().type)) return map_reals(call, std::identity());
  const Tensor& out = call.allocate();
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    out.set_integer(i, call.input().integer(i));
  }
}

void clip(const Call& call) {
  const double low = call.has(1) ? call.input(1).real(0) : call.node.get("min", -INFINITY);
  const double high = call.has(2) ? call.input(2).real(0) : call.node.get("max", INFINITY);
  map_reals(call, [=](double x) { return std::min(std::max(x, low), high); });
}

void leaky_relu(const Call& call) {
  map_reals(call,
            [alpha = call.node.get("alpha", 0.01F)](double x) { return x < 0 ? alpha * x : x; });
}

/// Selu is Elu with other defaults, times gamma.
Kernel exponential_unit(float usual_alpha, float usual_gamma) {
  return [=](const Call& call) {
    const float alpha = call.node.get("alpha", usual_alpha);
    const float gamma = call.node.get("gamma", usual_gamma);
    map_reals(call, [=](double x) { return gamma * (x > 0 ? x : alpha * std::expm1(x)); });
  };
}

double softplus(double x) { return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))); }

void hard_sigmoid(const Call& call) {
  const float alpha = call.node.get("alpha", 0.2F);
  const float beta = call.node.get("beta", 0.5F);
  map_reals(call, [=](double x) { return std::clamp(alpha * x + beta, 0.0, 1.0); });
}

void gelu(const Call& call) {
  const bool approximate = call.node.get<std::string>("approximate", "none") == "tanh";
  map_reals(call, [=](double x) {
    const double inner = std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x);
    return x / 2 * (1 + (approximate ? std::tanh(inner) : std::erf(x / std::numbers::sqrt2)));
  });
}

void where(const Call& call) {
  const Tensor& out = call.allocate();
  const Tensor condition = expanded(call.input(), out.shape);
  const Tensor yes = expanded(call.input(1), out.shape);
  const Tensor no = expanded(call.input(2), out.shape);
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    std::copy_n((condition.integer(i) != 0 ? yes : no).element(i), size_of(out.type),
                out.element(i));
  }
}

/// An input that is a scalar or a vector along `axis`, with an element for each of input 0.
Tensor spread(const Call& call, size_t index, int64_t axis) {
  if (!call.has(index)) return Tensor::zeros(Type::int8, call.input().shape);
  return expanded(along(call.input(index), axis, call.input()), call.input().shape);
}

void batch_normalisation(const Call& call) {
  if (call.node.integer("training_mode") != 0) bad_input("export the model for inference");
  const Tensor scale = spread(call, 1, 1), bias = spread(call, 2, 1);
  const Tensor mean = spread(call, 3, 1), variance = spread(call, 4, 1);
  const float epsilon = call.node.get("epsilon", 1e-5F);
  const Tensor& out = call.allocate();
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    const double unit =
        (call.input().real(i) - mean.real(i)) / std::sqrt(variance.real(i) + epsilon);
    out.set_real(i, unit * scale.real(i) + bias.real(i));
  }
}

std::pair<Tensor, Tensor> scale_and_zero(const Call& call) {
  if (call.node.integer("block_size") != 0)
    bad_input("quantise by tensor or channel, not by block");
  const int64_t axis = call.node.integer("axis", 1);
  return {spread(call, 1, axis), spread(call, 2, axis)};
}

void quantise_linear(const Call& call) {
  const auto [scale, zero] = scale_and_zero(call);
  const Tensor& out = call.allocate();
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    const auto scaled = static_cast<float>(call.input().real(i) / scale.real(i));
    out.set_integer(i, quantise(scaled, zero.integer(i), out.type));
  }
}

void dequantise_linear(const Call& call) {
  const auto [scale, zero] = scale_and_zero(call);
  const Tensor& out = call.allocate();
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    out.set_real(i, static_cast<float>(call.input().integer(i) - zero.integer(i)) * scale.real(i));
  }
}

void dynamic_quantise_linear(const Call& call) {
  const Tensor& x = call.input();
  float low = 0, high = 0;
  for (int64_t i = 0, count = x.count(); i < count; ++i) {
    low = std::min(low, static_cast<float>(x.real(i)));
    high = std::max(high, static_cast<float>(x.real(i)));
  }
  const float scale = high == low ? 1 : (high - low) / 255;
  call.allocate(1).set_real(0, scale);
  call.allocate(2).set_integer(0, quantise(-low / scale, 0, Type::uint8));
  quantise_linear({call.node, {&x, &call.outputs[1], &call.outputs[2]}, call.outputs});
}

}  // namespace

int64_t quantise(float scaled, int64_t zero, Type type) {
  const int64_t values = int64_t{1} << (size_of(type) == 1 ? 8 : 16);
  const int64_t lowest = type == Type::int8 || type == Type::int16 ? -values / 2 : 0;
  const double code = std::nearbyint(double{scaled}) + static_cast<double>(zero);
  return static_cast<int64_t>(std::fmin(std::fmax(code, lowest), lowest + values - 1));
}

Kernels elementwise_kernels() {
  Kernels all;
  all["Add"] = all["Sum"] = arithmetic<std::plus<>>();
  all["Sub"] = arithmetic<std::minus<>>();
  all["Mul"] = arithmetic<std::multiplies<>>();
  all["Div"] = folded([](double a, double b) { return a / b; }, quotient);
  all["Mod"] = modulo;
  all["Pow"] = folded([](double a, double b) { return std::pow(a, b); });
  all["Min"] = folded([](double a, double b) { return std::min(a, b); });
  all["Max"] = folded([](double a, double b) { return std::max(a, b); });
  all["PRelu"] = folded([](double x, double slope) { return x < 0 ? x * slope : x; });
  all["Equal"] = predicate<std::equal_to<>>();
  all["Less"] = predicate<std::less<>>();
  all["LessOrEqual"] = predicate<std::less_equal<>>();
  all["Greater"] = predicate<std::greater<>>();
  all["GreaterOrEqual"] = predicate<std::greater_equal<>>();
  all["And"] = predicate<std::logical_and<>>();
  all["Or"] = predicate<std::logical_or<>>();
  all["Xor"] = predicate<std::not_equal_to<>>();
  all["IsNaN"] = unary([](double x) -> double { return std::isnan(x); });
  all["Sign"] = unary([](double x) { return x == 0 ? 0 : std::copysign(1.0, x); });
  all["Not"] = unary([](double x) -> double { return x == 0; });
  all["Neg"] = unary([](double x) { return -x; });
  all["Reciprocal"] = unary([](double x) { return 1 / x; });
  all["Relu"] = unary([](double x) { return std::max(x, 0.0); });
  all["Sigmoid"] = unary([](double x) { return 1 / (1 + std::exp(-x)); });
  all["HardSwish"] = unary([](double x) { return x * std::clamp(x / 6 + 0.5, 0.0, 1.0); });
  all["Softplus"] = unary(softplus);
  all["Softsign"] = unary([](double x) { return x / (1 + std::abs(x)); });
  all["Mish"] = unary([](double x) { return x * std::tanh(softplus(x)); });
  all["Elu"] = exponential_unit(1, 1);
  all["Selu"] = exponential_unit(1.6732632F, 1.050701F);
  all["Abs"] = unary(std::fabs);
  all["Ceil"] = unary(std::ceil);
  all["Cos"] = unary(std::cos);
  all["Erf"] = unary(std::erf);
  all["Exp"] = unary(std::exp);
  all["Floor"] = unary(std::floor);
  all["Log"] = unary(std::log);
  all["Round"] = unary(std::nearbyint);
  all["Sin"] = unary(std::sin);
  all["Sqrt"] = unary(std::sqrt);
  all["Tanh"] = unary(std::tanh);
  all["Cast"] = all["CastLike"] = cast;
  all["Clip"] = clip;
  all["Gelu"] = gelu;
  all["HardSigmoid"] = hard_sigmoid;
  all["LeakyRelu"] = leaky_relu;
  all["Where"] = where;
  all["BatchNormalization"] = batch_normalisation;
  all["QuantizeLinear"] = quantise_linear;
  all["DequantizeLinear"] = dequantise_linear;
  all["DynamicQuantizeLinear"] = dynamic_quantise_linear;
  return all;
}

}  // namespace tandem::model

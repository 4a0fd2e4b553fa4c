// Resize, and its earlier form Upsample: nearest or linear, along any axes.
#include <cmath>
#include <span>

#include "model/host/host.h"

namespace tandem::model {
namespace {

/// An output's source along one axis: `share` of the way from one input to another.
struct Source {
  int64_t low = 0;
  int64_t high = 0;
  double share = 0;
};

class Sampler {
 public:
  explicit Sampler(const Node& node)
      : mode_(node.get<std::string>("mode", "nearest")),
        coordinates_(node.get<std::string>("coordinate_transformation_mode",
                                           node.opset < 11 ? "asymmetric" : "half_pixel")),
        rounding_(node.get<std::string>("nearest_mode",
                                        node.opset < 11 ? "floor" : "round_prefer_floor")) {
    if ((mode_ != "nearest" && mode_ != "linear") || node.integer("antialias") != 0 ||
        node.get<std::string>("keep_aspect_ratio_policy", "stretch") != "stretch") {
      bad_input("resize in nearest or linear mode, with no antialias or aspect ratio policy");
    }
  }

  [[nodiscard]] std::vector<Source> sources(int64_t inputs, int64_t outputs, float scale) const {
    std::vector<Source> sources;
    const auto last = static_cast<float>(std::max<int64_t>(inputs - 1, 0));
    for (int64_t output = 0; output < outputs; ++output) {
      float at = position(static_cast<float>(output), last, outputs, scale);
      at = std::fmin(std::fmax(mode_ == "nearest" ? rounded(at) : at, 0.0F), last);
      sources.push_back(
          {std::lrint(std::floor(at)), std::lrint(std::ceil(at)), at - std::floor(at)});
    }
    return sources;
  }

 private:
  [[nodiscard]] float position(float output, float last, int64_t outputs, float scale) const {
    if (coordinates_ == "asymmetric") return output / scale;
    if (coordinates_ == "align_corners") {
      return outputs == 1 ? 0 : output * last / static_cast<float>(outputs - 1);
    }
    if (coordinates_ != "half_pixel" && coordinates_ != "pytorch_half_pixel") {
      bad_input("use half_pixel, asymmetric or align_corners coordinates, not {}", coordinates_);
    }
    return outputs == 1 && coordinates_ != "half_pixel" ? 0 : (output + 0.5F) / scale - 0.5F;
  }

  [[nodiscard]] float rounded(float at) const {
    if (rounding_ == "floor") return std::floor(at);
    if (rounding_ == "ceil") return std::ceil(at);
    return rounding_ == "round_prefer_ceil" ? std::floor(at + 0.5F) : std::ceil(at - 0.5F);
  }

  std::string mode_, coordinates_, rounding_;
};

/// For each axis: the scale that the node states, or else the ratio of the sizes.
std::vector<float> scales_of(const Call& call) {
  const Tensor& x = call.input();
  std::vector<float> scales(x.rank());
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    scales[axis] =
        static_cast<float>(call.outputs[0].shape[axis]) / static_cast<float>(x.shape[axis]);
  }
  const size_t stated = call.node.opset < 11 ? 1 : 2;
  const Sizes axes = call.node.get("axes", first_axes(x.rank()));
  for (int64_t i = 0; call.has(stated) && i < call.input(stated).count(); ++i) {
    scales[x.axis(axes.at(i))] = static_cast<float>(call.input(stated).real(i));
  }
  return scales;
}

/// Interpolates along `sources`, the last axes of `x`, inside element `outer` of the others.
double blend(const Tensor& x, std::span<const Source> sources, int64_t outer) {
  if (sources.empty()) return x.real(outer);
  const int64_t first = outer * x.shape[x.shape.size() - sources.size()];
  const auto& [low, high, share] = sources.front();
  const double value = blend(x, sources.subspan(1), first + low);
  if (low == high) return value;
  return value + share * (blend(x, sources.subspan(1), first + high) - value);
}

void resize(const Call& call) {
  const Tensor& x = call.input();
  const Tensor& out = call.allocate();
  const Sampler sampler(call.node);
  const std::vector<float> scales = scales_of(call);
  std::vector<std::vector<Source>> axes(x.rank());
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    axes[axis] = sampler.sources(x.shape[axis], out.shape[axis], scales[axis]);
  }
  Sizes index(out.rank());
  std::vector<Source> sources(out.rank());
  for (int64_t i = 0, count = out.count(); i < count; ++i, advance(index, out.shape)) {
    for (int64_t axis = 0; axis < out.rank(); ++axis) sources[axis] = axes[axis][index[axis]];
    out.set_real(i, blend(x, sources, 0));
  }
}

}  // namespace

Kernels resize_kernels() { return {{"Resize", resize}, {"Upsample", resize}}; }

}  // namespace tandem::model

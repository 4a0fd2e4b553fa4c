#include "model/host/float_layer.h"

#include "core/interrupt.h"
#include "model/geometry.h"
#include "nest/taps.h"

namespace tandem::model {

Tensor compute_float_layer(const MatrixLayer& layer) {
  const Geometry geometry(layer);
  const Workload& workload = geometry.workload();
  const std::vector<double> a = geometry.arranged_a().reals();
  const std::vector<double> b = geometry.arranged_b().reals();
  const auto addend = layer.addend ? geometry.by_element(*layer.addend) : std::vector<double>{0};
  const float alpha = layer.node->get("alpha", 1.0F);
  const float beta = layer.node->get("beta", 1.0F);

  const Tensor out = Tensor::zeros(layer.y_type, {workload.m(), geometry.channels()});
  for (int64_t row = 0, place = 0; row < workload.m() * workload.groups; ++row) {
    check_interrupt();
    std::vector<double> sums(workload.n);
    for_each_tap(workload, row, [&](int64_t input, int64_t weight) {
      for (int32_t k = 0; k < workload.k; ++k) {
        for (double& sum : sums) sum += a[input + k] * b[weight++];
      }
    });
    for (const double sum : sums) {
      out.set_real(place, alpha * sum + beta * addend[place % addend.size()]);
      ++place;
    }
  }
  return geometry.restored(out);
}

}  // namespace tandem::model

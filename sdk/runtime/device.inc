// Compiled after each Verilated model, whose class is Vmachine, to hand its pins to the testbench.
#include "runtime/device.h"

#define TANDEM_ADDRESS(p) \
  {&m.p##valid_o, &m.p##ready_i, &m.p##addr_o, &m.p##len_o, &m.p##size_o, &m.p##burst_o}
#define TANDEM_READ(p)                                                                        \
  {#p, TANDEM_ADDRESS(p##_ar), &m.p##_rvalid_i, &m.p##_rready_o, &m.p##_rdata_i, &m.p##_rlast_i, \
   sizeof m.p##_rdata_i}

template <typename Model>
static const uint8_t* busy_pin(Model& model) {
  static const uint8_t never = 0;
  if constexpr (requires { model.busy_o; }) return &model.busy_o;
  return &never;
}

tandem::Device tandem::make_device(VerilatedContext& context, VerilatedVcdC& waves) {
  static Vmachine& m = *new Vmachine(&context);
#if VM_TRACE
  m.trace(&waves, 99);
#endif
  return {&m.clk_i, &m.rst_ni, &m.start_i, &m.done_o, busy_pin(m),
          TANDEM_READ(prog), TANDEM_READ(a), TANDEM_READ(b),
          {"c", TANDEM_ADDRESS(c_aw), &m.c_wvalid_o, &m.c_wready_i, &m.c_wdata_o, &m.c_wlast_o,
           sizeof m.c_wdata_o, &m.c_wstrb_o, &m.c_bvalid_i, &m.c_bready_o},
          [] { m.eval_step(); }};
}

// Compiled after each Verilated model, whose class is Vmachine, to hand its pins to the testbench.
#include <utility>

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

// After its first call, this is all that eval_step() has to do for a netlist with no delays or
// threads. Its virtual calls and its lock would add an eighth to the time.
static void settle_machine(Vmachine& machine) {
  static bool is_initialised = false;
  if (VM_TRACE || !std::exchange(is_initialised, true)) return machine.eval_step();
  Vmachine___024root* const root = machine.rootp;
  for (bool first = true; Vmachine___024root___eval_ico(root, first);) first = false;
  do {
    while (Vmachine___024root___eval_act(root)) continue;
  } while (Vmachine___024root___eval_nba(root));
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
          [] { settle_machine(m); }};
}

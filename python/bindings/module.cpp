#include <future>

#include "bindings.h"
#include "core/error.h"
#include "core/installation.h"
#include "core/interrupt.h"
#include "core/progress.h"

namespace tandem::python {

nb::object to_python(const Json& value) {
  return nb::module_::import_("json").attr("loads")(to_text(value));
}

void run_interruptibly(const std::function<void()>& work) {
  std::stop_source stop;
  auto done = std::async(std::launch::async, [&] {
    const StopScope scope(stop.get_token());
    work();
  });
  const auto wait = [&] { return done.wait_for(std::chrono::milliseconds(50)); };
  while (without_gil(wait) != std::future_status::ready) {
    if (PyErr_CheckSignals() == 0) continue;
    stop.request_stop();
    without_gil([&] { done.wait(); });
    throw nb::python_error();
  }
  done.get();
}

}  // namespace tandem::python

NB_MODULE(_core, module) {
  using namespace tandem;
  using namespace tandem::python;
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const nb::exception<ToolError> tool_error(module, "ToolError", PyExc_RuntimeError);
  module.attr("version") = std::string(version());
  module.def("install_prefix", install_prefix);
  module.def("show_progress", show_progress);
  bind_designs(module);
  bind_grid(module);
  bind_grid_builder(module);
  bind_plan_builder(module);
}

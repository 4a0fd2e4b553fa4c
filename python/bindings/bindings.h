// What the files of the extension module, tandem._core, share. The Python files beside it give the
// public names, defaults and documentation.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <functional>

#include "core/json.h"

namespace tandem::python {

namespace nb = nanobind;

/// Dicts and lists, in which every count is an exact int.
[[nodiscard]] nb::object to_python(const Json& value);

/// Runs long work without the GIL. Ctrl-C stops it, and its child processes, and is then raised.
void run_interruptibly(const std::function<void()>& work);

template <typename Work>
auto interruptibly(Work work) {
  std::optional<decltype(work())> result;
  run_interruptibly([&] { result.emplace(work()); });
  return std::move(*result);
}

/// For work that is too short to be worth a thread of its own.
template <typename Work>
auto without_gil(Work work) {
  const nb::gil_scoped_release released;
  return work();
}

void bind_designs(nb::module_& module);
void bind_grid(nb::module_& module);
void bind_grid_builder(nb::module_& module);
void bind_plan_builder(nb::module_& module);

}  // namespace tandem::python

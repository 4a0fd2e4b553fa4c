// The grid's reader, scorer, executor and optimiser.
#include <nanobind/stl/unique_ptr.h>

#include "bindings.h"
#include "grid/format.h"
#include "grid/optimize/optimize.h"
#include "grid/plan/file.h"
#include "grid_program.h"

namespace tandem::python {
namespace {

namespace plan = grid::plan;
using Handle = std::unique_ptr<GridProgram>;
using Tape = nb::ndarray<const grid::Word, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

Handle read(const grid::Document& document) {
  return std::make_unique<GridProgram>(plan::read_scored(document));
}

std::string json_of(const GridProgram& program) {
  const plan::Runnable& runnable = program.scored().runnable;
  const auto* serial = std::get_if<grid::Program>(&runnable);
  return serial ? program_json(*serial) : plan_json(std::get<plan::Plan>(runnable));
}

nb::ndarray<nb::numpy, grid::Word> run(const GridProgram& program, const Tape& tape) {
  using Words = std::vector<grid::Word>;
  auto* output =
      new Words(without_gil([&] { return program.run({tape.data(), tape.size()}).output; }));
  const nb::capsule owner(output, [](void* words) noexcept { delete static_cast<Words*>(words); });
  return {output->data(), {output->size()}, owner};
}

/// The energy limit comes as its high and low 64 bits.
std::pair<Handle, nb::object> optimize(const GridProgram& program, bool for_time, bool serial,
                                       std::optional<std::pair<uint64_t, uint64_t>> limit) {
  plan::OptimizeOptions options{.goal = for_time ? plan::Goal::time : plan::Goal::energy,
                                .serial = serial};
  if (limit) options.max_energy_fj = Uint128{limit->first} << 64 | limit->second;
  plan::Optimized optimized =
      interruptibly([&] { return plan::optimize(program.scored(), options); });
  nb::object report = to_python(to_json(optimized));
  return {optimized.best ? std::make_unique<GridProgram>(std::move(*optimized.best)) : nullptr,
          std::move(report)};
}

}  // namespace

grid::RunResult GridProgram::run(std::span<const grid::Word> input) const {
  std::call_once(analysed_, [&] {
    const auto* serial = std::get_if<grid::Program>(&scored_.runnable);
    runner_ = serial ? std::bind_front(&grid::Executable::run, grid::Executable(*serial))
                     : plan_computation(std::get<plan::Plan>(scored_.runnable))->runner();
  });
  return runner_(input, false);
}

void bind_grid(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> no_gil;
  const auto score = [](const GridProgram& self) {
    return to_python(to_json(self.scored().score));
  };
  const auto save = [](const GridProgram& self, const fs::path& file) {
    plan::write_runnable(file, self.scored().runnable);
  };
  nb::class_<GridProgram>(module, "Program")
      .def("score", score)
      .def("json", json_of, no_gil)
      .def("save", save, no_gil)
      .def("run", run)
      .def("optimize", optimize);
  module.def(
      "read_program", [](const fs::path& file) { return read(grid::Document::read(file)); },
      no_gil);
  module.def(
      "parse_program", [](const std::string& text) { return read({"the program", text}); }, no_gil);
}

}  // namespace tandem::python

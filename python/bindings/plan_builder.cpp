// The builder of plans.
#include <nanobind/stl/tuple.h>

#include <ranges>

#include "bindings.h"
#include "grid/builder.h"
#include "grid/plan/builder.h"
#include "grid_program.h"

namespace tandem::python {
namespace {

using grid::plan::Int;
using grid::plan::PlanBuilder;
using TilePair = std::pair<int, int>;
using Integers = std::vector<Int>;

grid::Tile tile_at(TilePair tile) { return {.i = tile.first, .j = tile.second}; }

void compute(PlanBuilder& builder, TilePair tile, size_t kernel,
             const std::vector<std::tuple<Int, Int, Int>>& trips) {
  grid::plan::Runs runs;
  for (const auto& [first, count, stride] : trips) runs.push_back({first, count, stride});
  builder.compute(tile_at(tile), kernel, std::move(runs));
}

void move_word(PlanBuilder& builder, TilePair from, Int read, const std::vector<TilePair>& to,
               Int write, const Integers& read_strides, const Integers& write_strides) {
  builder.move(tile_at(from), {read, read_strides},
               to | std::views::transform(tile_at) | std::ranges::to<std::vector>(),
               {write, write_strides});
}

GridProgram* finish_plan(PlanBuilder& builder) {
  grid::plan::Plan plan = builder.finish();
  grid::Score score = as_score(plan, score_plan(plan));
  return new GridProgram({std::move(plan), std::move(score)});
}

}  // namespace

void bind_plan_builder(nb::module_& module) {
  const auto kernel = [](PlanBuilder& self, grid::Builder& code) {
    return self.kernel(code.finish());
  };
  const auto receive = [](PlanBuilder& self, Int tape_word, TilePair tile, Int word) {
    self.receive(tape_word, tile_at(tile), word);
  };
  const auto send = [](PlanBuilder& self, TilePair tile, Int word, Int tape_word) {
    self.send(tile_at(tile), word, tape_word);
  };
  nb::class_<PlanBuilder>(module, "PlanBuilder")
      .def(nb::init())
      .def("kernel", kernel)
      .def("receive", receive)
      .def("send", send)
      .def("barrier", &PlanBuilder::barrier)
      .def("_compute", compute)
      .def("_move", move_word)
      .def("_begin_loop", &PlanBuilder::begin_loop)
      .def("_end_loop", &PlanBuilder::end_loop)
      .def("_metadata", &PlanBuilder::metadata)
      .def("_finish", finish_plan, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace tandem::python

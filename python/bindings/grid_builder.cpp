// The grid's builder. Generators call these once an instruction, so no Python stands in between.
#include "bindings.h"
#include "core/error.h"
#include "grid/builder.h"
#include "grid_program.h"

namespace tandem::python {
namespace {

using grid::Builder;
using grid::Index;
using grid::Ref;
using namespace nb::literals;

/// A region, indexed as a row-major array.
struct Region {
  grid::Array array;
  std::vector<int64_t> shape;

  [[nodiscard]] Ref at(const std::vector<Index>& indices) const {
    if (indices.size() != shape.size()) {
      bad_input("the region has {} axes, not {}", shape.size(), indices.size());
    }
    Index flat;
    for (size_t axis = 0; axis < shape.size(); ++axis) flat = shape[axis] * flat + indices[axis];
    return array[flat];
  }
};

/// What `with builder.loop(...)` enters.
struct Loop {
  Builder* builder;
  std::string variable;
  int64_t count;
  int64_t start;
};

Region region(Builder& builder, std::string name, const nb::args& sizes) {
  Region made{.shape = nb::cast<std::vector<int64_t>>(sizes)};
  Index words = 1;  // its product is checked for overflow
  for (const int64_t size : made.shape) words = std::max<int64_t>(size, 0) * words;
  made.array = builder.region(std::move(name), words.offset);
  return made;
}

void compare(Builder& builder, const Ref& to, const Ref& a, const Ref& b, const std::string& name) {
  const auto predicate = grid::predicate_named(name);
  if (!predicate) bad_input("'{}' is not eq, ne, lt, le, gt or ge", name);
  builder.cmp(to, a, *predicate, b);
}

GridProgram* finish(Builder& builder) {
  grid::Program program = builder.finish();
  grid::Score score = without_gil([&] { return score_program(program); });
  return new GridProgram({std::move(program), std::move(score)});
}

void bind_operands(nb::module_& module) {
  const auto add = [](const Index& a, const Index& b) { return a + b; };
  const auto scale = [](const Index& index, int64_t factor) { return index * factor; };
  nb::class_<Index>(module, "Index")
      .def(nb::init_implicit<int64_t>())
      .def("__add__", add, nb::is_operator())
      .def("__radd__", add, nb::is_operator())
      .def(
          "__sub__", [](const Index& a, const Index& b) { return a - b; }, nb::is_operator())
      .def(
          "__rsub__", [](const Index& a, const Index& b) { return b - a; }, nb::is_operator())
      .def("__mul__", scale, nb::is_operator())
      .def("__rmul__", scale, nb::is_operator())
      .def("__neg__", [](const Index& index) { return -1 * index; });
  const nb::class_<Ref> word(module, "Word");
  nb::class_<Region>(module, "Region")
      .def("__getitem__", [](const Region& self, int64_t index) { return self.array[index]; })
      .def("__getitem__", [](const Region& self, const Index& index) { return self.array[index]; })
      .def("__getitem__", &Region::at)
      .def("__len__", [](const Region& self) { return self.array.words; })
      .def("__iter__", [](const Region& self) {
        nb::list words;
        for (int64_t i = 0; i < self.array.words; ++i) words.append(self.array[i]);
        return nb::iter(words);
      });
  nb::class_<Loop>(module, "Loop")
      .def("__enter__",
           [](const Loop& self) {
             return self.builder->begin_loop(self.variable, self.start, self.count);
           })
      .def("__exit__", [](const Loop& self, const nb::args&) { self.builder->end_loop(); });
}

}  // namespace

void bind_grid_builder(nb::module_& module) {
  bind_operands(module);
  const auto loop = [](Builder& self, std::string variable, int64_t count, int64_t start) {
    return Loop{&self, std::move(variable), count, start};
  };
  nb::class_<Builder>(module, "Builder")
      .def(nb::init())
      .def("region", region)
      .def("loop", loop, "variable"_a, "count"_a, "start"_a = 0, nb::keep_alive<0, 1>())
      .def("set", &Builder::set)
      .def("set_word", &Builder::set_word)
      .def("recv", &Builder::recv)
      .def("send", &Builder::send)
      .def("copy", &Builder::copy)
      .def("abs", &Builder::abs)
      .def("add", &Builder::add)
      .def("sub", &Builder::sub)
      .def("mul", &Builder::mul)
      .def("div", &Builder::div)
      .def("not_", &Builder::bit_not)
      .def("and_", &Builder::bit_and)
      .def("or_", &Builder::bit_or)
      .def("xor", &Builder::bit_xor)
      .def("cmp", compare, "to"_a, "a"_a, "b"_a, "predicate"_a = "lt")
      .def("select", &Builder::select)
      .def("_metadata", &Builder::metadata)
      .def("_finish", finish);
}

}  // namespace tandem::python

// The mapper, the evaluator, networks, searches and their stores.
#include "bindings.h"
#include "model/tensor_file.h"
#include "report/run_page.h"
#include "search/search.h"
#include "search/summary.h"
#include "targets/evaluate.h"
#include "targets/infer.h"
#include "targets/map.h"

namespace tandem::python {
namespace {

using search::CandidateId;
using search::RunStore;
using Strings = std::vector<std::string>;
using Path = std::optional<fs::path>;
/// Tensors cross as the bytes of .npy files, which both sides can already read and write.
using Arrays = std::map<std::string, nb::bytes>;

nb::bytes to_bytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

void make_choice(TargetChoice* self, const fs::path& design, const Strings& shapes,
                 const Path& workload, const Strings& dims, const Strings& settings,
                 const std::optional<std::string>& select, const Path& mnist) {
  new (self) TargetChoice{.design = design,
                          .shapes = shapes,
                          .workload = workload.value_or(""),
                          .dims = dims,
                          .settings = settings,
                          .select = select.value_or(""),
                          .mnist = mnist.value_or("")};
}

nb::object map(const TargetChoice& choice, const Path& candidate, bool list) {
  return to_python(interruptibly([&] { return map_design(choice, candidate.value_or(""), list); }));
}

nb::object evaluate(const TargetChoice& choice, const Path& candidate, bool compare, bool cache,
                    uint64_t seed) {
  const EvaluateRequest request{
      .candidate = candidate.value_or(""), .compare = compare, .use_cache = cache, .seed = seed};
  return to_python(interruptibly([&] { return evaluate_design(choice, request); }));
}

std::pair<Arrays, nb::object> infer_arrays(const TargetChoice& choice, const fs::path& file,
                                           const Arrays& arrays) {
  model::Tensors inputs;
  for (const auto& [name, bytes] : arrays) {
    inputs[name] = model::parse_npy({bytes.c_str(), bytes.size()});
  }
  const Inference inference = interruptibly(
      [&] { return infer(choice, model::Network(file, model::Wanted::values), inputs); });
  Arrays outputs;
  for (const auto& [name, tensor] : inference.outputs) {
    outputs.emplace(name, to_bytes(model::npy_bytes(tensor)));
  }
  return {outputs, to_python(inference.report)};
}

fs::path start_search(const TargetChoice& choice, const Path& out,
                      std::optional<uint64_t> iterations, std::optional<uint64_t> workers,
                      std::optional<uint64_t> seed, std::optional<double> hours,
                      const Strings& limits) {
  const search::SearchOptions options{.out = out.value_or(""),
                                      .seed = seed,
                                      .iterations = iterations,
                                      .workers = workers,
                                      .hours = hours,
                                      .limits = limits};
  return interruptibly([&] {
    const TargetSpec spec = load_spec(choice);
    return search::run_search(spec, open_target(spec), options).folder;
  });
}

nb::object summary(const RunStore& store) {
  return to_python(without_gil([&] { return run_json(store, read_standings(store)); }));
}

nb::object evaluation(const RunStore& store, CandidateId id) {
  return to_python(
      without_gil([&] { return read_standings(store).report(store, store.candidate(id)); }));
}

fs::path write_report(const RunStore& store) {
  return write_run_report(store, read_standings(store));
}

std::map<std::string, nb::bytes> machine(const RunStore& store, CandidateId id) {
  std::map<std::string, nb::bytes> files;
  for (const auto& [path, bytes] : store.machine(id)) files.emplace(path, to_bytes(bytes));
  return files;
}

}  // namespace

void bind_designs(nb::module_& module) {
  nb::class_<TargetChoice>(module, "Choice").def("__init__", make_choice);
  module.def("map", map);
  module.def("evaluate", evaluate);
  module.def("infer", infer_arrays);
  module.def("search", start_search);
  nb::class_<RunStore>(module, "RunStore")
      .def(nb::init<const fs::path&>())
      .def("summary", summary)
      .def("evaluation", evaluation)
      .def("machine", machine)
      .def("report", write_report, nb::call_guard<nb::gil_scoped_release>())
      .def("diff", [](const RunStore& store, CandidateId id) { return to_bytes(store.diff(id)); })
      .def("log", [](const RunStore& store, CandidateId id) { return to_bytes(store.log(id)); });
}

}  // namespace tandem::python

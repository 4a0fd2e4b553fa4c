#include <fmt/format.h>
#include <fmt/ranges.h>

#include "grid/plan/file.h"

namespace tandem::grid::plan {
namespace {

class Writer {
 public:
  std::string text_of(const Plan& plan) && {
    print(R"({{"format":"{}","version":{},"words":{},)", kPlanFormat, kPlanVersion, plan.words);
    print("\n\"metadata\":{}", plan.metadata);
    field("\n\"kernels\"", plan.kernels, "\n");
    field("\n\"body\"", plan.body, "\n");
    out_ += "}\n";
    return std::move(out_);
  }

 private:
  template <typename... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(out_), format, std::forward<Args>(args)...);
  }

  template <typename Item>
  void write(const std::vector<Item>& items, std::string_view before_each = "") {
    out_ += '[';
    for (const Item& item : items) {
      if (&item != items.data()) out_ += ',';
      out_ += before_each;
      write(item);
    }
    out_ += ']';
  }

  template <typename Item>
  void field(std::string_view quoted_key, const std::vector<Item>& items,
             std::string_view before_each = "") {
    print(",{}:", quoted_key);
    write(items, before_each);
  }

  void open(Tile tile) { print(R"({{"tile":[{},{}])", tile.i, tile.j); }

  void write(const Run& run) {
    if (run.count == 1) return print("{}", run.first);
    if (run.stride == 1) return print("[{},{}]", run.first, run.count);
    print("[{},{},{}]", run.first, run.count, run.stride);
  }

  void write(const Address& address) {
    if (address.strides.empty()) return print(",{}", address.word);
    print(",[{},{}]", address.word, fmt::join(address.strides, ","));
  }

  void write(const Statement& statement) {
    if (statement.is_loop()) {
      print(R"({{"loop":{})", statement.count);
      field(R"("body")", statement.body);
      out_ += '}';
      return;
    }
    print(R"(["{}")", name_of(statement.op));
    write(statement.operands.back());
    for (size_t at = 0; at + 1 < statement.operands.size(); ++at) write(statement.operands[at]);
    if (statement.op == Op::set) print(",{}", statement.imm);
    if (statement.op == Op::cmp) print(R"(,"{}")", name_of(statement.predicate));
    out_ += ']';
  }

  void write(const Binding& binding) {
    open(binding.tile);
    field(R"("words")", binding.words);
    field(R"("cells")", binding.cells);
    out_ += '}';
  }

  void write(const TapeRun& run) {
    open(run.tile);
    print(R"(,"tape_word":{})", run.tape_word);
    field(R"("words")", run.words);
    out_ += '}';
  }

  void write(const Task& task) {
    open(task.tile);
    print(R"(,"kernel":{})", task.kernel);
    if (!task.trips.empty()) field(R"("trips")", task.trips);
    out_ += '}';
  }

  void write(const Side& side) {
    open(side.tile);
    field(R"("words")", side.words);
    if (!side.strides.empty()) print(R"(,"strides":[{}])", fmt::join(side.strides, ","));
    out_ += '}';
  }

  void write(const Transfer& transfer) {
    out_ += R"({"from":)";
    write(transfer.from);
    out_ += R"(,"to":)";
    write(transfer.to);
    if (transfer.pushed) out_ += R"(,"push":true)";
    if (transfer.after) print(R"(,"after":{})", *transfer.after);
    out_ += '}';
  }

  void write(const Phase& phase) {
    const auto items = [&](std::string_view key, const auto& list) {
      print(R"({{"{}":)", key);
      write(list, "\n ");
    };
    if (const auto* place = phase.as<Place>()) items("place", place->bindings);
    if (const auto* tape = phase.as<Tape>()) items(name_of(tape->op), tape->runs);
    if (const auto* compute = phase.as<Compute>()) items("compute", compute->tasks);
    if (const auto* exchange = phase.as<Exchange>()) {
      items("exchange", exchange->transfers);
      if (exchange->rounds != 1) print(R"(,"rounds":{})", exchange->rounds);
    }
    if (const auto* repeat = phase.as<Repeat>()) {
      print(R"({{"loop":{})", repeat->count);
      field(R"("body")", repeat->body, "\n");
    }
    out_ += '}';
  }

  std::string out_;
};

}  // namespace

std::string plan_json(const Plan& plan) { return Writer().text_of(plan); }

}  // namespace tandem::grid::plan

// The stress suite: 492 runs and 18 controls with the default knobs. At other settings it leaves
// out what the machine's memories cannot hold.
#include <stdexcept>

#include "controls.h"
#include "dice.h"
#include "directed.h"
#include "model.h"
#include "random_program.h"
#include "tandem/reference.h"

namespace reference {
namespace {

using tandem::Fill;
using tandem::StressCase;
using tandem::Workload;

constexpr std::array kHeadlineShapes = {Workload::gemm(4, 4, 4), Workload::gemm(8, 8, 8),
                                        Workload::gemm(12, 12, 12), Workload::gemm(16, 16, 8),
                                        Workload::gemm(16, 16, 16)};
constexpr int kRandomPrograms = 200;
constexpr size_t kMaxSides = 8;  // so at most 512 shapes

std::string operand_words(Fill fill) {
  constexpr std::array kNames = {"full", "mid", "small", "corner", "boundary"};
  return std::string(", ") + kNames[static_cast<size_t>(fill)] + " operands";
}

std::string shape_words(const Workload& gemm) {
  std::string words = std::to_string(gemm.m());
  for (const int side : {gemm.k, gemm.n}) words.append("x").append(std::to_string(side));
  return words.append(gemm.relu ? " relu" : "");
}

class Suite {
 public:
  Suite(const Contract& contract, uint64_t seed) : contract_(contract), dice_(seed) {}

  std::vector<StressCase> build() {
    add_every_shape();
    for (const Workload& shape : kHeadlineShapes) {
      add_gemm(shape, Fill::mid);
      add_gemm(shape, Fill::boundary);
    }
    for (const Workload& shape : kHeadlineShapes) add_flat_gemm(shape);
    for (const int rows : {4, 8}) {
      for (const Fill fill : {Fill::full, Fill::mid, Fill::small}) {
        add_program("vector program of " + std::to_string(rows) + " rows",
                    vector_program(contract_, rows), fill);
      }
    }
    for (const Fill fill : {Fill::full, Fill::corner}) {
      add_program("distance program", distance_program(contract_), fill);
    }
    for (int i = 0; i < kRandomPrograms; ++i) {
      add_program("random program " + std::to_string(i), random_program(contract_, dice_),
                  std::array{Fill::mid, Fill::full, Fill::small}[i % 3]);
    }
    for (StressCase& control : controls(contract_)) cases_.push_back(std::move(control));
    return std::move(cases_);
  }

 private:
  /// Whether the memories hold a GEMM whose column blocks lie MAXDIM rows apart.
  [[nodiscard]] bool fits(const Workload& gemm) const {
    const auto last_block = [&](int side) { return (side / contract_.t - 1) * contract_.dim; };
    return gemm.m() <= std::min(contract_.dim, contract_.ar_rows) &&
           std::max(gemm.k, gemm.n) <= contract_.dim &&
           last_block(gemm.k) + gemm.m() <= contract_.vr_rows &&
           last_block(gemm.n) + gemm.k <= contract_.spad_rows;
  }

  void add_every_shape() {
    std::vector<int> sides;
    for (int side = contract_.t; side <= contract_.dim; side += contract_.t) sides.push_back(side);
    while (sides.size() > kMaxSides) {
      sides.erase(sides.begin() + dice_.between(1, static_cast<int>(sides.size()) - 2));
    }
    for (const int m : sides) {
      for (const int k : sides) {
        for (const int n : sides) {
          add_gemm(Workload::gemm(m, k, n), Fill::full);
          add_gemm(Workload::gemm(m, k, n), Fill::corner);
        }
      }
    }
  }

  void add_gemm(Workload gemm, Fill fill) {
    if (!fits(gemm)) return;
    for (const bool relu : {false, true}) {
      gemm.relu = relu;
      cases_.push_back({.name = "GEMM " + shape_words(gemm) + operand_words(fill),
                        .workload = gemm,
                        .fill = fill});
    }
  }

  void add_flat_gemm(Workload gemm) {
    if (!fits(gemm)) return;
    for (const bool relu : {false, true}) {
      gemm.relu = relu;
      const Lines lines = flat_gemm(contract_, gemm);
      if (std::ssize(lines) > contract_.slots) continue;
      cases_.push_back({.name = "flat GEMM " + shape_words(gemm) + operand_words(Fill::full),
                        .text = text_of(lines),
                        .workload = gemm});
    }
  }

  void add_program(const std::string& name, const Lines& lines, Fill fill) {
    if (std::ssize(lines) > contract_.slots) return;
    Matrices before = random_matrices(contract_, fill, dice_);
    Model model(contract_, before);
    if (!model.run(lines)) throw std::logic_error("the " + name + " is not legal");
    cases_.push_back({.name = name + operand_words(fill),
                      .text = text_of(lines),
                      .fill = fill,
                      .a = std::move(before.a),
                      .b = std::move(before.b),
                      .c = std::move(before.c),
                      .expected_c = model.matrices().c});
  }

  Contract contract_;
  Dice dice_;
  std::vector<StressCase> cases_;
};

}  // namespace
}  // namespace reference

std::vector<tandem::StressCase> tandem::stress_cases(const KnobValues& contract, uint64_t seed) {
  return reference::Suite(reference::Contract(contract), seed).build();
}

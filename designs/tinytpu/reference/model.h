// The instruction-level model: one instruction at a time, one row at a time.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "contract.h"
#include "program.h"

namespace reference {

/// A, B and C, each MAXDIM by MAXDIM signed bytes.
struct Matrices {
  std::vector<uint8_t> a, b, c;
};

class Model {
 public:
  Model(const Contract& contract, Matrices matrices);

  /// Carries on from the state that earlier calls left. Loops must be balanced. Returns false, and
  /// is of no more use, if the lines name a row that is missing, unwritten or written too recently.
  [[nodiscard]] bool run(std::span<const Line> lines);

  [[nodiscard]] const Matrices& matrices() const { return matrices_; }

 private:
  struct Row {
    std::array<int32_t, 4> lanes{};
    bool written = false;
    int step = 0;  ///< the accumulator step of the write
  };
  using Memory = std::vector<Row>;
  using Fields = std::array<int, 4>;

  void execute_row(Opcode opcode, const Fields& f, int r);
  void load_row(const Fields& f, int r);
  void multiply_row(const Fields& f, int r);
  void store_row(const Fields& f, int r);

  Row& row(Memory& memory, int index);
  Row read(Memory& memory, int index);
  Row read_ar(int index);
  void write(Memory& memory, int index, Row value);
  size_t matrix_offset(int matrix_row, int block);
  static int32_t wrapping_sum(int32_t x, int32_t y);

  Contract contract_;
  Matrices matrices_;
  Memory spad_, vr_, ar_;
  int step_ = 0;
  bool legal_ = true;
};

}  // namespace reference

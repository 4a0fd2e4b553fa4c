// A run with no values: it tracks only which rows are written, and when.
#pragma once

#include <vector>

#include "image.h"
#include "isa.h"
#include "machine.h"

namespace tinytpu {

/// An executed instruction, with its address terms added in.
struct Issue {
  Op op = Op::nop;
  int f0 = 0;
  int f1 = 0;
  int f2 = 0;
  int f3 = 0;
  int nr = 0;
};

class DryRun {
 public:
  explicit DryRun(const Machine& machine);

  /// Throws Refused if the hardware would not give `issue` its meaning.
  void execute(const Issue& issue);

  [[nodiscard]] const Totals& totals() const { return totals_; }

 private:
  /// For each row, the accumulator step at which it was last written, or kUnwritten.
  using Rows = std::vector<int>;
  static constexpr int kUnwritten = -1;

  void load(const Issue& issue);
  void copy_to_vr(const Issue& issue);
  void multiply(const Issue& issue);
  void add(const Issue& issue);
  void relu(const Issue& issue);
  void store(const Issue& issue);

  void check_matrix_block(const Issue& issue) const;
  void read_accumulator(int row);
  void write(Rows& rows, int row) const;
  static int& at(Rows& rows, int row);
  static int read(Rows& rows, int row);

  const Machine& machine_;
  Rows spad_;
  Rows vr_;
  Rows ar_;
  Totals totals_;
};

}  // namespace tinytpu

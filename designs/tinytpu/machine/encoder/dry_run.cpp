#include "dry_run.h"

#include "refused.h"

namespace tinytpu {

DryRun::DryRun(const Machine& machine)
    : machine_(machine),
      spad_(machine.spad_rows, kUnwritten),
      vr_(machine.vr_rows, kUnwritten),
      ar_(machine.ar_rows, kUnwritten) {}

void DryRun::execute(const Issue& issue) {
  ++totals_.issues;
  if (issue.op == Op::nop) return;
  require(issue.nr >= 1, "an instruction has no rows");
  switch (issue.op) {
    case Op::dma_ld:
      return load(issue);
    case Op::vld:
      return copy_to_vr(issue);
    case Op::mm:
      return multiply(issue);
    case Op::vadd:
      return add(issue);
    case Op::vrelu:
      return relu(issue);
    case Op::mvout:
      return store(issue);
    default:
      require(false, "an opcode is not defined");
  }
}

void DryRun::load(const Issue& issue) {
  require(issue.f0 <= (kFromB | kToVr), "the f0 of dma_ld must be 0 to 3");
  check_matrix_block(issue);
  const bool to_vr = (issue.f0 & kToVr) != 0;
  for (int r = 0; r < issue.nr; ++r) write(to_vr ? vr_ : spad_, issue.f3 + r);
  int& span = (issue.f0 & kFromB) != 0 ? totals_.span_b : totals_.span_a;
  span = std::max(span, issue.f1 + issue.nr);
  totals_.load_rows += issue.nr;
  (to_vr ? totals_.vr_steps : totals_.spad_steps) += issue.nr;
}

void DryRun::copy_to_vr(const Issue& issue) {
  // An unwritten row may be copied, and its copy is unwritten too.
  for (int r = 0; r < issue.nr; ++r) at(vr_, issue.f0 + r) = at(spad_, issue.f1 + r);
  totals_.spad_steps += issue.nr;
  totals_.vr_steps += issue.nr;
}

void DryRun::multiply(const Issue& issue) {
  require(issue.f2 <= 1, "the f2 of mm must be 0 or 1");
  for (int i = 0; i < machine_.lanes; ++i) read(spad_, issue.f3 + i);
  for (int r = 0; r < issue.nr; ++r, ++totals_.accumulator_steps) {
    read(vr_, issue.f0 + r);
    if (issue.f2 == 1) read_accumulator(issue.f1 + r);
    write(ar_, issue.f1 + r);
  }
  totals_.spad_steps += machine_.lanes + 1;
  totals_.vr_steps += issue.nr;
  totals_.multiplies += 1;
  totals_.multiply_rows += issue.nr;
}

void DryRun::add(const Issue& issue) {
  for (int r = 0; r < issue.nr; ++r, ++totals_.accumulator_steps) {
    read_accumulator(issue.f1 + r);
    ++totals_.accumulator_steps;
    read_accumulator(issue.f2 + r);
    write(ar_, issue.f0 + r);
  }
}

void DryRun::relu(const Issue& issue) {
  for (int r = 0; r < issue.nr; ++r, ++totals_.accumulator_steps) {
    read_accumulator(issue.f1 + r);
    write(ar_, issue.f0 + r);
  }
}

void DryRun::store(const Issue& issue) {
  check_matrix_block(issue);
  for (int r = 0; r < issue.nr; ++r, ++totals_.accumulator_steps) read_accumulator(issue.f0 + r);
  totals_.store_rows += issue.nr;
}

void DryRun::check_matrix_block(const Issue& issue) const {
  require_within(issue.f1 + issue.nr, machine_.max_dim, "other", "a row lies outside the matrix");
  require_within(issue.f2 + 1, machine_.max_dim / machine_.lanes, "other",
                 "a column block lies outside the matrix");
}

void DryRun::read_accumulator(int row) {
  const int distance = totals_.accumulator_steps - read(ar_, row);
  if (distance < machine_.raw_distance) {
    throw Refused({.cause = "accumulator-raw-distance",
                   .detail = "an accumulator row is read too few steps after it is written"});
  }
}

void DryRun::write(Rows& rows, int row) const { at(rows, row) = totals_.accumulator_steps; }

int& DryRun::at(Rows& rows, int row) {
  require_within(row + 1, std::ssize(rows), "other", "a row lies outside its memory");
  return rows[row];
}

int DryRun::read(Rows& rows, int row) {
  const int written = at(rows, row);
  require(written != kUnwritten, "a row is read before it is written");
  return written;
}

}  // namespace tinytpu

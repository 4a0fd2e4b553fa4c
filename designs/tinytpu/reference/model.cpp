#include "model.h"

#include <utility>

namespace reference {

Model::Model(const Contract& contract, Matrices matrices)
    : contract_(contract),
      matrices_(std::move(matrices)),
      spad_(contract.spad_rows),
      vr_(contract.vr_rows),
      ar_(contract.ar_rows) {}

bool Model::run(std::span<const Line> lines) {
  struct OpenLoop {
    size_t line;
    int index;
  };
  std::vector<OpenLoop> open;
  for (size_t at = 0; at < lines.size() && legal_; ++at) {
    const Line& line = lines[at];
    if (line.opcode == Opcode::loop) {
      open.push_back({at, 0});
    } else if (line.opcode != Opcode::endloop) {
      Fields f = line.f;
      for (const AddressTerm& term : line.terms) {
        f[term.field] += term.stride * open[term.level].index;
      }
      for (int r = 0; r < line.nr; ++r) execute_row(line.opcode, f, r);
    } else if (++open.back().index < lines[open.back().line].nr) {
      at = open.back().line;
    } else {
      open.pop_back();
    }
  }
  return legal_;
}

void Model::execute_row(Opcode opcode, const Fields& f, int r) {
  if (opcode == Opcode::dma_ld) {
    load_row(f, r);
  } else if (opcode == Opcode::vld) {
    row(vr_, f[0] + r) = row(spad_, f[1] + r);
  } else if (opcode == Opcode::mm) {
    multiply_row(f, r);
    ++step_;
  } else if (opcode == Opcode::vadd) {
    Row sum = read_ar(f[1] + r);
    ++step_;
    const Row other = read_ar(f[2] + r);
    for (int e = 0; e < contract_.t; ++e) sum.lanes[e] = wrapping_sum(sum.lanes[e], other.lanes[e]);
    write(ar_, f[0] + r, sum);
    ++step_;
  } else if (opcode == Opcode::vrelu) {
    Row value = read_ar(f[1] + r);
    for (int32_t& lane : value.lanes) lane = std::max(lane, 0);
    write(ar_, f[0] + r, value);
    ++step_;
  } else if (opcode == Opcode::mvout) {
    store_row(f, r);
    ++step_;
  }
}

void Model::load_row(const Fields& f, int r) {
  legal_ = legal_ && f[0] <= kBToVr;
  const auto& source = f[0] == kAToSpad || f[0] == kAToVr ? matrices_.a : matrices_.b;
  const size_t offset = matrix_offset(f[1] + r, f[2]);
  Row value;
  for (int e = 0; e < contract_.t; ++e) {
    const int byte = source[offset + e];
    value.lanes[e] = byte < 128 ? byte : byte - 256;
  }
  write(f[0] >= kAToVr ? vr_ : spad_, f[3] + r, value);
}

void Model::multiply_row(const Fields& f, int r) {
  legal_ = legal_ && f[2] <= 1;
  const Row activations = read(vr_, f[0] + r);
  Row sum = f[2] == 1 ? read_ar(f[1] + r) : Row{};
  for (int i = 0; i < contract_.t; ++i) {
    const Row weights = read(spad_, f[3] + i);
    for (int j = 0; j < contract_.t; ++j) {
      sum.lanes[j] = wrapping_sum(sum.lanes[j], activations.lanes[i] * weights.lanes[j]);
    }
  }
  write(ar_, f[1] + r, sum);
}

void Model::store_row(const Fields& f, int r) {
  const Row value = read_ar(f[0] + r);
  const size_t offset = matrix_offset(f[1] + r, f[2]);
  for (int e = 0; e < contract_.t; ++e) {
    matrices_.c[offset + e] = static_cast<uint8_t>(std::clamp(value.lanes[e], -128, 127));
  }
}

Model::Row& Model::row(Memory& memory, int index) {
  legal_ = legal_ && index < std::ssize(memory);
  return memory[legal_ ? index : 0];
}

Model::Row Model::read(Memory& memory, int index) {
  const Row value = row(memory, index);
  legal_ = legal_ && value.written;
  return value;
}

Model::Row Model::read_ar(int index) {
  const Row value = read(ar_, index);
  legal_ = legal_ && step_ - value.step >= contract_.distance;
  return value;
}

void Model::write(Memory& memory, int index, Row value) {
  value.written = true;
  value.step = step_;
  row(memory, index) = value;
}

size_t Model::matrix_offset(int matrix_row, int block) {
  legal_ = legal_ && matrix_row < contract_.dim && block < contract_.blocks();
  return legal_ ? matrix_row * contract_.dim + block * contract_.t : 0;
}

int32_t Model::wrapping_sum(int32_t x, int32_t y) { return static_cast<int32_t>(int64_t{x} + y); }

}  // namespace reference

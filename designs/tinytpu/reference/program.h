// Symbolic programs: what the instructions are, with nothing about how they are packed.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace reference {

enum class Opcode { nop, dma_ld, vld, mm, vadd, vrelu, mvout, loop, endloop };

/// The f0 of `dma_ld`.
enum Route { kAToSpad, kBToSpad, kAToVr, kBToVr };

/// Adds `stride` times the index of the loop at `level` to field number `field`.
struct AddressTerm {
  int field = 0;
  int level = 0;
  int stride = 0;
};

struct Line {
  Opcode opcode = Opcode::nop;
  std::array<int, 4> f{};
  int nr = 0;
  std::vector<AddressTerm> terms{};
};

using Lines = std::vector<Line>;

inline Line dma_ld(int route, int row, int block, int to, int nr) {
  return {Opcode::dma_ld, {route, row, block, to}, nr};
}
inline Line vld(int to, int from, int nr) { return {Opcode::vld, {to, from}, nr}; }
inline Line mm(int activations, int to, int accumulate, int weights, int nr) {
  return {Opcode::mm, {activations, to, accumulate, weights}, nr};
}
inline Line vadd(int to, int left, int right, int nr) {
  return {Opcode::vadd, {to, left, right}, nr};
}
inline Line vrelu(int to, int from, int nr) { return {Opcode::vrelu, {to, from}, nr}; }
inline Line mvout(int from, int row, int block, int nr) {
  return {Opcode::mvout, {from, row, block}, nr};
}
inline Line loop(int trips) { return {Opcode::loop, {}, trips}; }
inline Line endloop() { return {Opcode::endloop}; }

/// The text that an encoder's assembler reads, such as `mvout f0=8+4*i0 f1=0 f2=1 f3=0 nr=4`.
[[nodiscard]] std::string text_of(const Lines& lines);

}  // namespace reference

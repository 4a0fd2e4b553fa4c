#include "dice.h"

namespace reference {
namespace {

int random_operand(tandem::Fill fill, Dice& dice) {
  constexpr std::array kCorners = {-128, -128, -128, -128, -127, -127, -1, 0,
                                   1,    126,  126,  127,  127,  127,  127};
  switch (fill) {
    case tandem::Fill::small:
      return dice.between(-4, 4);
    case tandem::Fill::mid:
      return dice.between(-16, 16);
    case tandem::Fill::corner:
      return kCorners[dice.below(kCorners.size())];
    default:
      return dice.between(-128, 127);
  }
}

std::vector<uint8_t> random_matrix(const Contract& contract, tandem::Fill fill, Dice& dice) {
  std::vector<uint8_t> matrix(contract.dim * contract.dim);
  for (uint8_t& element : matrix) element = static_cast<uint8_t>(random_operand(fill, dice));
  return matrix;
}

}  // namespace

Matrices random_matrices(const Contract& contract, tandem::Fill fill, Dice& dice) {
  Matrices matrices{.a = random_matrix(contract, fill, dice),
                    .b = random_matrix(contract, fill, dice),
                    .c = random_matrix(contract, tandem::Fill::full, dice)};
  if (fill == tandem::Fill::full) {
    matrices.a[0] = matrices.b[0] = 0x80;
    matrices.a[1] = matrices.b[contract.dim] = 0x7f;
  }
  return matrices;
}

}  // namespace reference

// Random legal programs.
#pragma once

#include "contract.h"
#include "dice.h"
#include "program.h"

namespace reference {

/// Loads both operand memories and multiplies, grows by random instructions and loops, and ends by
/// storing what it last computed. It keeps to the lowest or the highest 64 rows of each memory, so
/// that instructions meet each other's rows. Most have 8 to 20 instructions; some fill every slot.
[[nodiscard]] Lines random_program(const Contract& contract, Dice& dice);

}  // namespace reference

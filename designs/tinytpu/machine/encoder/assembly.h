// Programs as text, one instruction a line. Fields that are not given are 0, and iN is the index of
// the open loop at level N:
//
//   loop nr=3
//     mm f0=16+16*i0 f2=1 f3=4+4*i0 nr=16    # a comment
//   endloop
#pragma once

#include <string>
#include <string_view>

#include "isa.h"

namespace tinytpu {

/// Throws Refused, quoting what it cannot read.
[[nodiscard]] Text parse_assembly(std::string_view source);

[[nodiscard]] std::string print_assembly(const Text& text);

}  // namespace tinytpu

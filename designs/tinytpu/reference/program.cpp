#include "program.h"

namespace reference {

std::string text_of(const Lines& lines) {
  constexpr std::array kNames = {"nop",   "dma_ld", "vld",  "mm",     "vadd",
                                 "vrelu", "mvout",  "loop", "endloop"};
  std::string text;
  const auto put = [&](const char* prefix, int number) {
    text.append(prefix).append(std::to_string(number));
  };
  for (const Line& line : lines) {
    text += kNames[static_cast<size_t>(line.opcode)];
    for (int field = 0; field < 4; ++field) {
      put(" f", field);
      put("=", line.f[field]);
      for (const AddressTerm& term : line.terms) {
        if (term.field != field) continue;
        put("+", term.stride);
        put("*i", term.level);
      }
    }
    put(" nr=", line.nr);
    text += '\n';
  }
  return text;
}

}  // namespace reference

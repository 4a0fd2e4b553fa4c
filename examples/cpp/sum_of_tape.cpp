// Writes a grid program that sums its input tape, and prints the program's score.
#include <iostream>

#include "grid/builder.h"
#include "grid/format.h"
#include "grid/score.h"

int main() {
  using namespace tandem::grid;
  Builder b;
  const Array words = b.region("words", 2);
  const Ref sum = words[0];
  const Ref next = words[1];
  b.set(sum, 0.0F);
  b.loop("i", 1000, [&](const Index&) {
    b.recv(next);
    b.add(sum, sum, next);
  });
  b.send(sum);

  const Program program = b.finish();
  write_program("sum.json", program);
  std::cout << tandem::to_text(to_json(score_program(program))) << '\n';
}

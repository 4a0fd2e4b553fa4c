#include "cli/command.h"
#include "core/interrupt.h"
#include "core/progress.h"

int main(int argc, char** argv) {
  tandem::handle_interrupts();
  tandem::show_progress();
  return tandem::cli::dispatch(argc, argv);
}

#include "cli/command.h"
#include "core/error.h"
#include "core/hash.h"
#include "core/progress.h"
#include "grid/computation.h"
#include "grid/tape.h"

namespace tandem::cli {
namespace {

class GridRun : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.add("program", program_, "A program or a plan, as .json or .json.gz").required();
    arguments.add("-i,--input", input_, "The input tape: little-endian 32-bit words")
        .shown_as("TAPE");
    arguments.add("-o,--output", output_, "Where to write the output tape")
        .shown_as("TAPE")
        .required();
    arguments
        .add("--memory", memory_, "Also write the final memory, a word for each address from 0")
        .shown_as("FILE");
  }

  Exit run(const Output& output) override {
    const auto computation = grid::load_computation(program_);
    const std::uint64_t words = computation->input_words();
    if (input_.empty() && words > 0)
      bad_input("--input is required: {} receives {} words", program_.string(), words);
    const auto input = input_.empty() ? std::vector<grid::Word>{} : grid::read_tape(input_, words);
    const Progress progress("running");
    const grid::RunResult result = computation->runner()(input, !memory_.empty());

    Json object = {{"input_words", words},
                   {"output_words", result.output.size()},
                   {"output_sha256", sha256(grid::bytes_of(result.output))}};
    grid::write_tape(output_, result.output);
    if (!memory_.empty()) {
      grid::write_tape(memory_, result.memory);
      object["memory_sha256"] = sha256(grid::bytes_of(result.memory));
    }
    output.print(object, fmt::format("Received {} words, and sent {} to {}\n", with_commas(words),
                                     with_commas(result.output.size()), output_.string()));
    return kDone;
  }

 private:
  fs::path program_;
  fs::path input_;
  fs::path output_;
  fs::path memory_;
};

const Registration<GridRun> grid_run_command(
    {.name = "grid run",
     .summary = "Execute a program or plan on an input tape, bit for bit",
     .example = "tandem grid run program.json.gz --input input.bin --output output.bin"});

}  // namespace
}  // namespace tandem::cli

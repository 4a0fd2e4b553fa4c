#include "cli/command.h"
#include "cli/grid_draws.h"
#include "core/hash.h"
#include "grid/tape.h"

namespace tandem::cli {
namespace {

class GridTape : public Command {
 public:
  void declare(Arguments& arguments) override {
    draws_.declare(arguments, false);
    arguments.add("-o,--output", folder_, "The folder for input.bin and labels.bin")
        .shown_as("DIR")
        .required();
  }

  Exit run(const Output& output) override {
    const learn::DrawSettings settings = draws_.settings();
    const learn::Dataset dataset(draws_.mnist, learn::tier_named(draws_.tier));
    const learn::Draw draw = dataset.draw(settings.first_seed, settings.order);
    Json object = {{"tier", draws_.tier},
                   {"seed", settings.first_seed},
                   {"authentic_mnist", dataset.is_authentic()}};
    std::string text = object["authentic_mnist"] == true
                           ? ""
                           : "The data has MNIST's shape, but not its checksum.\n";
    const auto write = [&](const std::string& name, const std::vector<grid::Word>& words) {
      const fs::path path = folder_ / (name + ".bin");
      grid::write_tape(path, words);
      object[name] = path.string();
      object[name + "_words"] = words.size();
      object[name + "_sha256"] = sha256(grid::bytes_of(words));
      text += fmt::format("Wrote {}: {} words\n", path.string(), with_commas(words.size()));
    };
    write("input", draw.input);
    write("labels", draw.labels);
    output.print(object, text);
    return kDone;
  }

 private:
  DrawArguments draws_;
  fs::path folder_;
};

const Registration<GridTape> grid_tape_command(
    {.name = "grid tape",
     .summary = "Write one MNIST draw's input tape and test labels",
     .example = "tandem grid tape --mnist mnist --tier small --seed 20261201 -o draw"});

}  // namespace
}  // namespace tandem::cli

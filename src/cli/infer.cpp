#include "targets/infer.h"

#include "cli/command.h"
#include "core/text.h"
#include "model/tensor_file.h"
#include "report/inference_text.h"

namespace tandem::cli {
namespace {

class InferCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.add("design", choice_.design, "A design folder, or the name of a shipped design")
        .required();
    arguments.add("model", model_, "A quantised ONNX model").required();
    arguments
        .add("-i,--input", inputs_, "The model's inputs as .npy or .pb, in order or as NAME=FILE")
        .several()
        .shown_as("FILE");
    arguments.add("-o,--output", folder_, "The folder for the outputs, in the first input's format")
        .required()
        .shown_as("DIR");
    arguments.add("--set", choice_.settings, "Set a knob; repeats").shown_as("KNOB=VALUE");
  }

  Exit run(const Output& output) override {
    const model::Network network(model_, model::Wanted::values);
    auto [outputs, report] = infer(choice_, network, model::read_inputs(network.graph(), inputs_));
    const bool protobuf = !inputs_.empty() && lower_case(inputs_[0]).ends_with(".pb");
    const auto files = model::write_outputs(outputs, folder_, protobuf ? ".pb" : ".npy");
    for (size_t i = 0; i < files.size(); ++i) {
      report["outputs"].push_back({{"name", outputs[i].name}, {"file", files[i].string()}});
    }
    output.print(report, inference_text(report));
    return report["status"] == "rejected" ? kRejected : kDone;
  }

 private:
  TargetChoice choice_;
  fs::path model_;
  std::vector<std::string> inputs_;
  fs::path folder_;
};

const Registration<InferCommand> infer_command(
    {.name = "infer",
     .summary = "Run a quantised ONNX network with its matrix work on a design's RTL",
     .example = "tandem infer stream examples/mnist_cnn.onnx --input examples/digit.npy -o out"});

}  // namespace
}  // namespace tandem::cli

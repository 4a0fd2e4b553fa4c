#pragma once

#include "cli/command.h"
#include "targets/open_target.h"

namespace tandem::cli {

/// Declares DESIGN and the options that every command on a design shares.
inline void declare_target(Arguments& arguments, TargetChoice& choice) {
  arguments.add("design", choice.design, "A design folder, or the name of a shipped design")
      .required();
  arguments.add("--shape", choice.shapes, "Use this shape instead of the design's own; repeats")
      .shown_as("MxKxN");
  arguments
      .add("--workload", choice.workload,
           "Take the shapes from an ONNX model, SCALE-Sim CSV or Timeloop YAML")
      .shown_as("FILE");
  arguments.add("--dim", choice.dims, "Give a model's symbolic size a value; repeats")
      .shown_as("NAME=VALUE");
  arguments.add("--set", choice.settings, "Set a knob; repeats").shown_as("KNOB=VALUE");
}

/// The same, with the options of commands that also measure.
inline void declare_measured_target(Arguments& arguments, TargetChoice& choice) {
  declare_target(arguments, choice);
  arguments.add("--select", choice.select, "Choose nests by another rule than the design's")
      .choices({"static", "measured"});
  arguments.add("--mnist", choice.mnist, "For a grid task: the folder that holds MNIST")
      .shown_as("DIR");
}

}  // namespace tandem::cli

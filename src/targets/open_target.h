#pragma once

#include "core/target.h"

namespace tandem {

/// A design and the user's choices about it, as the command line and Python take them.
struct TargetChoice {
  std::string design;                 ///< a folder, or a shipped design's name
  std::vector<std::string> shapes;    ///< "MxKxN", see nest/shape.h
  fs::path workload;                  ///< an ONNX model or a layer table
  std::vector<std::string> dims;      ///< "NAME=VALUE" for a model's symbolic sizes
  std::vector<std::string> settings;  ///< "KNOB=VALUE", applied to the design's own machine
  std::string select;                 ///< "static", "measured", or empty for the design's rule
  fs::path mnist;                     ///< for a grid task: the folder of the data set
};

/// Reads everything that `choice` names from disk. Throws InputError.
[[nodiscard]] TargetSpec load_spec(const TargetChoice& choice);

/// "accelerator" or "grid". Throws InputError if design.toml has no known kind and format version.
[[nodiscard]] std::string kind_of(const TargetSpec& spec);

/// The judge for a design of either kind. Throws InputError for an error in design.toml.
[[nodiscard]] std::unique_ptr<Target> open_target(const TargetSpec& spec);

/// A machine to try: its files, and where the user has them.
struct MachineFiles {
  FileTree files;
  fs::path folder;
};

/// The design's own machine or, if `candidate` is given, that folder with `choice`'s settings.
/// A folder that holds a whole design stands for its machine/. Throws InputError.
[[nodiscard]] MachineFiles load_machine(const TargetChoice& choice, const TargetSpec& spec,
                                        fs::path candidate);

}  // namespace tandem

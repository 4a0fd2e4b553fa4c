// From a candidate's files to its learner.
#pragma once

#include <string>

#include "core/files.h"
#include "learn/protocol.h"

namespace tandem::learn {

inline constexpr const char* kGeneratorFile = "generator.py";

/// The learner as the text of a program or plan: what `generator.py` prints in the sandbox if there
/// is one, and otherwise the built-in learner that the knobs describe. Neither is given any data or
/// draw. What the candidate gets wrong is an InputError, whose message names files under
/// `shown_folder`.
[[nodiscard]] std::string generate_learner(const FileTree& machine, const Tier& tier,
                                           const fs::path& shown_folder);

}  // namespace tandem::learn

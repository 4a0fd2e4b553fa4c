#pragma once

#include "core/target.h"

namespace tandem::search {

/// Values as JSON, for the run store and for jobs sent to other machines.

[[nodiscard]] Json encode(const FileTree& tree);
[[nodiscard]] FileTree decode_tree(const Json& encoded);

[[nodiscard]] Json encode(const TargetSpec& spec);
[[nodiscard]] TargetSpec decode_spec(const Json& encoded);

[[nodiscard]] Json encode(const Evaluation& evaluation);
[[nodiscard]] Evaluation decode_evaluation(const Json& encoded);

}  // namespace tandem::search

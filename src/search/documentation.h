#pragma once

#include "core/target.h"

namespace tandem::search {

/// Adds a line to the report's `notes` for each file in which the candidate has dropped most of
/// the control's comments or prose. No gate can see that loss, so it travels with the verdict.
void note_lost_documentation(Json& report, const FileTree& candidate, const FileTree& control);

}  // namespace tandem::search

#pragma once

#include "core/files.h"
#include "grid/optimize/optimize.h"

namespace tandem {

/// Writes an HTML page of where the energy of `program` goes: by region, loop and tile.
void write_grid_report(const fs::path& page, const fs::path& program, const grid::Score& score);

/// The same for the optimiser's choice, with the front that it was chosen from.
void write_grid_report(const fs::path& page, const fs::path& program,
                       const grid::plan::Optimized& optimized);

}  // namespace tandem

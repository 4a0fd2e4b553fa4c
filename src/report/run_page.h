#pragma once

#include "search/standings.h"

namespace tandem {

/// Writes report.html and results.csv into the run's folder, and returns the page's path.
fs::path write_run_report(const search::RunStore& store, const search::Standings& standings);

}  // namespace tandem

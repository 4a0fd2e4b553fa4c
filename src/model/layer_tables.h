#pragma once

#include "model/workload_file.h"

namespace tandem::model {

inline constexpr size_t kMaxTableBytes = size_t{16} << 20;

/// The rows of a SCALE-Sim topology. Throws InputError, naming `file` and the line.
[[nodiscard]] std::vector<Layer> parse_scale_sim(std::string_view text, const std::string& file);

/// The problems of a Timeloop file, one for each YAML document. Throws InputError.
[[nodiscard]] std::vector<Layer> read_timeloop(const fs::path& file);

}  // namespace tandem::model

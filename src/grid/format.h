// Reading and writing the serialized program format (docs/grid-format.md).
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "grid/document.h"
#include "grid/program.h"

namespace tandem::grid {

inline constexpr std::string_view kProgramFormat = "sutro-serial-spatial-affine-v4/1";
inline constexpr std::string_view kModelCommit = "01a0bd5e0d2564825b0f53dd766f763c82dbc7c0";

struct HeaderField {
  std::string_view key;
  std::string_view value;
};

/// What every program's file must say.
inline constexpr std::array<HeaderField, 4> kProgramHeader = {{
    {.key = "format", .value = kProgramFormat},
    {.key = "model_spec_commit", .value = kModelCommit},
    {.key = "arithmetic", .value = "fp32-rne; cmp=lt; select=raw-word"},
    {.key = "placement", .value = "nearest-tile-nearest-legal-cell; reserve-bottom-stage"},
}};

/// The linked program. Throws InputError with the document's name, the JSON path and the cause.
/// Definite initialisation is checked apart, by prove_initialised().
[[nodiscard]] Program read_program(const Document& document);

/// The program as a JSON document, with each node on a line.
[[nodiscard]] std::string program_json(const Program& program);

inline void write_program(const fs::path& path, const Program& program) {
  write_document(path, program_json(program));
}

}  // namespace tandem::grid

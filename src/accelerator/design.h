#pragma once

#include <optional>

#include "core/target.h"
#include "nest/mapspace.h"
#include "nest/shape.h"
#include "tandem/knobs.h"

namespace tandem {

enum class Selection { by_static_order, by_measurement };

/// A knob that every candidate must keep, within this range.
struct ContractKnob {
  std::string name;
  int64_t min = 0;
  int64_t max = 0;
  bool pinned = false;  ///< it must also equal the control's
};

struct MemorySettings {
  uint32_t latency = 0;
  uint32_t stall_percent = 0;
};

/// The frozen half of an accelerator's design folder: design.toml (see docs/designs.md), with the
/// user's choice of workloads and selection rule applied.
struct Design {
  std::string name;  ///< as the user gave it
  fs::path folder;   ///< where it was, for messages
  std::string top;
  double clock_ns = 0;
  std::string mapspace;
  Selection selection = Selection::by_static_order;
  bool hand_written = false;
  bool relu = true;  ///< whether programs are also made and proved with relu on

  std::vector<Layer> report, search, stress;
  std::vector<Layer> requested;  ///< the user's own workloads, measured instead of the design's
  std::map<Workload, std::string> places;  ///< of the design's own shapes: "FILE:LINE: KEY"
  std::string row_pitch;                   ///< a knob's name, or empty

  int64_t program_port_bytes = 0;
  PortBytes ports;
  MemorySettings memory;
  MemorySettings stress_memory;  ///< upper bounds

  std::vector<ContractKnob> contract;
  std::vector<KnobValues> params;

  uint64_t run_cycles = 100'000'000;
  uint64_t proof_cycles = 2'000'000;
  uint64_t select_cycles = 2'000'000;

  std::vector<std::string> settings;  ///< the user's `--set`s, which `control` already has
  fs::path waves;

  FileTree reference;
  FileTree control;  ///< the design's own machine/

  /// The workloads that are measured in `scope`.
  [[nodiscard]] const std::vector<Layer>& measured(Scope scope) const {
    return !requested.empty() ? requested : scope == Scope::search ? search : report;
  }
};

/// `workload` with relu off and on, or as it is if the design has no relu to prove.
[[nodiscard]] std::vector<Workload> relu_variants(const Design& design, Workload workload);

/// The nests of `workload` for this tile. Throws InputError if the mapspace cannot express it.
[[nodiscard]] std::unique_ptr<Mapspace> mapspace_for(const Design& design, const Workload& workload,
                                                     Tile tile);

/// Throws InputError with the file, line and cause.
[[nodiscard]] Design read_design(const TargetSpec& spec);

}  // namespace tandem

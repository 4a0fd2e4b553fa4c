// The gates that prove and time one workload's nests. Each throws Rejected at the first wrong run.
#pragma once

#include "accelerator/mapper.h"
#include "accelerator/prover.h"

namespace tandem {

/// A workload's mapping, how much of it was proved, and what its chosen nest costs.
struct Measurement {
  Mapping mapping;
  size_t chosen = 0;      ///< in `mapping.best`
  uint64_t proved = 0;    ///< nests that ran, or whose programs equal one that did
  uint64_t compared = 0;  ///< nests that the `measured` rule simulated
  bool thorough = true;   ///< the chosen nest ran on every kind of operand
  Tile tile;

  RunReply timed;  ///< without its image of C
  std::optional<uint64_t> hand_written_cycles;

  [[nodiscard]] const EncodedNest& chosen_nest() const { return mapping.best[chosen]; }
};

/// `mapspace`: maps the workload, checks the canonical nest against the hand-written program,
/// chooses a nest, and proves as many as the design's budget allows.
[[nodiscard]] Measurement prove_mapspace(const Rig& rig, const Layer& layer);

/// `cosim`: times the chosen nest, and the hand-written program, each from the zero state that
/// synthesis assumes and on full-range operands.
void time_programs(const Rig& rig, Measurement& measurement);

/// Writes the timed run's waveform to the rig's file.
void write_timed_waves(const Rig& rig, const Measurement& measurement);

/// Repeats the timed run on `cells`, a rig whose simulator is of the synthesised cells.
void replay_on_cells(const Rig& cells, const Measurement& measurement);

/// The *mapping* object with the cycles and activity.
[[nodiscard]] Json to_json(const Measurement& measurement, const Design& design);

/// What a reader should know about how far the measurement was checked.
[[nodiscard]] std::vector<std::string> notes_on(const Measurement& measurement,
                                                const Design& design);

}  // namespace tandem

#pragma once

#include "accelerator/encoder_host.h"

namespace tandem {

/// A nest that the encoder accepted, with the very images that are later proved and timed.
struct EncodedNest {
  std::string nest;
  uint64_t port_words = 0;
  int64_t issues = 0;
  uint64_t words = 0;
  std::vector<uint8_t> plain;      ///< relu off
  std::vector<uint8_t> rectified;  ///< relu on

  [[nodiscard]] const std::vector<uint8_t>& image(bool relu) const {
    return relu ? rectified : plain;
  }
};

/// The refusals with one cause. The label and the words are the candidate's own.
struct RefusalCount {
  uint64_t count = 0;
  std::string meaning;
  Refusal nearest;  ///< the one that needed the least
};

/// What became of one nest: its counts, or the cause of its refusal.
struct Fate {
  std::string nest;
  std::optional<std::string> cause;
  int64_t issues = 0;
  uint64_t words = 0;
};

/// The outcome of offering every nest of a workload to an encoder.
struct Mapping {
  Layer layer;
  uint64_t nests = 0;
  uint64_t encodable = 0;
  uint64_t distinct_programs = 0;
  std::map<std::string, RefusalCount> refusals;
  std::vector<EncodedNest> best;  ///< the first encodable nests in the static order
  std::vector<Fate> fates;        ///< every nest, if asked for
};

/// The first nest in the static order. Throws Rejected, with every refusal's cause, if there is
/// none.
[[nodiscard]] const EncodedNest& first_encodable(const Mapping& mapping);

struct MapOptions {
  size_t keep = 1;    ///< how many of the best nests to return
  bool list = false;  ///< record every nest's fate
};

/// Offers every nest of the design's mapspace to the encoder, relu off and then on, with no
/// pruning. Throws InputError if the mapspace cannot express the workload with the encoder's tile.
[[nodiscard]] Mapping map_layer(const Design& design, const Candidate& candidate,
                                EncoderSession& encoder, const Layer& layer,
                                const MapOptions& options = {});

/// The *mapping* object of the JSON output, with `chosen` as its chosen nest.
[[nodiscard]] Json to_json(const Mapping& mapping, const EncodedNest* chosen);

/// `tandem map`: builds a machine's encoder and maps each layer. A fault of the machine is returned
/// as a rejection in the same form as an evaluation's.
[[nodiscard]] Json map_machine(const Design& design, const FileTree& machine,
                               const fs::path& folder, const std::vector<Layer>& layers, bool list);

}  // namespace tandem

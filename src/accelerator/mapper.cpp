#include "accelerator/mapper.h"

#include <xxhash.h>

#include <algorithm>
#include <thread>

#include "accelerator/rejection.h"
#include "core/interrupt.h"
#include "core/progress.h"

namespace tandem {
namespace {

constexpr uint64_t kBatch = 1024;
constexpr uint64_t kNestsWorthAProcess = 20'000;
constexpr uint64_t kNestsWorthAWarning = 2'000'000;
constexpr uint64_t kMaxListed = 2'000'000;
constexpr size_t kMaxCauses = 256;
constexpr size_t kMaxCauseBytes = 100;

auto static_order(const EncodedNest& nest) {
  return std::tie(nest.port_words, nest.issues, nest.words, nest.nest);
}

void keep_best(std::vector<EncodedNest>& nests, size_t count) {
  std::ranges::sort(nests, {}, static_order);
  nests.resize(std::min(nests.size(), count));
}

/// One thread's share of an enumeration.
struct Tally {
  struct Refused {
    uint64_t count = 0;
    uint64_t index = 0;  ///< of `nearest`; it settles ties whichever thread saw which nest
    Refusal nearest;
  };

  std::map<std::string, Refused, std::less<>> refusals;
  std::vector<uint64_t> program_hashes;
  std::vector<EncodedNest> best;
  std::optional<EncodedNest> worst_kept;
};

class Enumeration {
 public:
  Enumeration(const Design& design, const Layer& layer, Layout layout, Tile tile,
              MapOptions options)
      : relu_(design.relu || layer.workload.relu),
        options_(options),
        layout_(layout),
        mapspace_(mapspace_for(design, layer.workload, tile)),
        mapping_{.layer = layer, .nests = mapspace_->size()},
        progress_("mapping " + shape_text(layer.workload), mapping_.nests) {
    if (!options.list) return;
    if (size() > kMaxListed) {
      bad_input("{} has {} nests; at most {} can be listed", shape_text(layer.workload),
                with_commas(size()), with_commas(kMaxListed));
    }
    mapping_.fates.resize(size());
  }

  [[nodiscard]] uint64_t size() const { return mapping_.nests; }

  /// Takes batches until none is left. Several threads may do so, each with its own encoder.
  Tally work(EncoderSession& encoder) {
    Tally tally;
    std::vector<Nest> nests;
    for (uint64_t first = 0; (first = next_.fetch_add(kBatch)) < size();
         progress_.advance(nests.size())) {
      nests.clear();
      for (uint64_t index = first; index < std::min(size(), first + kBatch); ++index) {
        nests.push_back(mapspace_->at(index));
      }
      encoder.encode(mapping_.layer.workload, layout_, relu_, nests,
                     [&](size_t position, const AnswerView& plain, const AnswerView& last) {
                       record(tally, first + position, nests[position], plain, last);
                     });
    }
    return tally;
  }

  Mapping finish(std::vector<Tally> tallies, const std::vector<Cause>& causes) {
    Tally all;
    for (Tally& tally : tallies) {
      all.program_hashes.append_range(tally.program_hashes);
      std::ranges::move(tally.best, std::back_inserter(mapping_.best));
      for (auto& [cause, refused] : tally.refusals) {
        Tally::Refused& merged = all.refusals[cause];
        const uint64_t before = merged.count;
        if (before == 0 || std::tie(refused.nearest.needed, refused.index) <
                               std::tie(merged.nearest.needed, merged.index)) {
          merged = refused;
        }
        merged.count = before + refused.count;
      }
    }
    keep_best(mapping_.best, options_.keep);
    mapping_.encodable = all.program_hashes.size();
    std::ranges::sort(all.program_hashes);
    mapping_.distinct_programs =
        mapping_.encodable - std::ranges::unique(all.program_hashes).size();
    for (auto& [cause, refused] : all.refusals) {
      const auto known = std::ranges::find(causes, cause, &Cause::name);
      mapping_.refusals[cause] = {refused.count, known == causes.end() ? "" : known->meaning,
                                  std::move(refused.nearest)};
    }
    return std::move(mapping_);
  }

 private:
  void record(Tally& tally, uint64_t index, const Nest& nest, const AnswerView& plain,
              const AnswerView& last) {
    if (options_.list) {
      mapping_.fates[index] = {mapspace_->name(nest),
                               last.encoded ? std::nullopt : std::optional(std::string(last.cause)),
                               plain.issues, words_in(plain.image.size())};
    }
    if (last.encoded) {
      record_program(tally, nest, plain, last);
      return;
    }
    auto refused = tally.refusals.find(last.cause);
    if (refused == tally.refusals.end()) {
      if (tally.refusals.size() == kMaxCauses || last.cause.size() > kMaxCauseBytes) {
        reject("the encoder may use at most {} refusal causes of {} bytes", kMaxCauses,
               kMaxCauseBytes);
      }
      refused = tally.refusals.emplace(last.cause, Tally::Refused{}).first;
    }
    if (refused->second.count++ == 0 || last.needed < refused->second.nearest.needed) {
      refused->second.index = index;
      refused->second.nearest = last.refusal();
    }
  }

  void record_program(Tally& tally, const Nest& nest, const AnswerView& plain,
                      const AnswerView& last) const {
    tally.program_hashes.push_back(XXH3_64bits(plain.image.data(), plain.image.size()));
    EncodedNest encoded{.port_words = mapspace_->port_words(nest),
                        .issues = plain.issues,
                        .words = words_in(plain.image.size())};
    // With its name still empty this is a lower bound, and most nests lose on it.
    if (tally.worst_kept && static_order(encoded) > static_order(*tally.worst_kept)) return;
    encoded.nest = mapspace_->name(nest);
    encoded.plain.assign(plain.image.begin(), plain.image.end());
    encoded.rectified.assign(last.image.begin(), last.image.end());
    tally.best.push_back(std::move(encoded));
    if (tally.best.size() < 2 * options_.keep) return;
    keep_best(tally.best, options_.keep);
    tally.worst_kept = tally.best.back();
  }

  bool relu_;
  MapOptions options_;
  Layout layout_;
  std::unique_ptr<Mapspace> mapspace_;
  Mapping mapping_;
  Progress progress_;
  std::atomic<uint64_t> next_ = 0;
};

Json to_json(const Fate& fate) {
  if (fate.cause) return {{"nest", fate.nest}, {"refused", *fate.cause}};
  return {{"nest", fate.nest}, {"issues", fate.issues}, {"words", fate.words}};
}

}  // namespace

const EncodedNest& first_encodable(const Mapping& mapping) {
  if (!mapping.best.empty()) return mapping.best.front();
  std::string causes;
  for (const auto& [cause, refused] : mapping.refusals) {
    causes += fmt::format("\n  {} refused for {}", with_commas(refused.count),
                          describe(refused.nearest, refused.meaning));
  }
  reject("0 of the {} nests of {} are encodable:{}", with_commas(mapping.nests),
         shape_text(mapping.layer.workload), causes);
}

Mapping map_layer(const Design& design, const Candidate& candidate, EncoderSession& encoder,
                  const Layer& layer, const MapOptions& options) {
  Enumeration enumeration(design, layer, layout_for(design, candidate, layer.workload),
                          encoder.tile(), options);
  if (enumeration.size() >= kNestsWorthAWarning) {
    announce(fmt::format("{} has {} nests", shape_text(layer.workload),
                         with_commas(enumeration.size())));
  }
  const uint64_t threads = std::min<uint64_t>(std::thread::hardware_concurrency(),
                                              enumeration.size() / kNestsWorthAProcess + 1);
  std::vector<Background<Tally>> others;
  for (uint64_t thread = 1; thread < threads; ++thread) {
    others.emplace_back([&] {
      EncoderSession own(encoder.encoder());
      return enumeration.work(own);
    });
  }
  std::vector<Tally> tallies;
  tallies.push_back(enumeration.work(encoder));
  for (auto& other : others) tallies.push_back(other.get());
  return enumeration.finish(std::move(tallies), encoder.causes());
}

Json to_json(const Mapping& mapping, const EncodedNest* chosen) {
  Json object{{"shape", shape_text(mapping.layer.workload)}};
  if (!mapping.layer.name.empty()) object["name"] = mapping.layer.name;
  object["count"] = mapping.layer.count;
  object["nests"] = mapping.nests;
  object["encodable"] = mapping.encodable;
  object["distinct_programs"] = mapping.distinct_programs;
  object["refusals"] = Json::object();
  object["causes"] = Json::object();
  for (const auto& [cause, refused] : mapping.refusals) {
    object["refusals"][cause] = refused.count;
    object["causes"][cause] = {{"meaning", refused.meaning},
                               {"nearest", describe(refused.nearest)},
                               {"needed", refused.nearest.needed},
                               {"limit", refused.nearest.limit}};
  }
  object["chosen"] = nullptr;
  if (chosen != nullptr) {
    object["chosen"] = {
        {"nest", chosen->nest}, {"issues", chosen->issues}, {"words", chosen->words}};
    if (chosen->port_words != 0) object["chosen"]["port_words"] = chosen->port_words;
  }
  for (const Fate& fate : mapping.fates) object["list"].push_back(to_json(fate));
  return object;
}

Json map_machine(const Design& design, const FileTree& machine, const fs::path& folder,
                 const std::vector<Layer>& layers, bool list) {
  std::string gate = "build";
  try {
    const Candidate candidate = admit(design, machine, folder);
    EncoderSession encoder(build_encoder(Cache(), candidate));
    gate = "mapspace";
    Json shapes = Json::array();
    Progress progress("shapes", layers.size());
    for (const Layer& layer : layers) {
      const Mapping mapping = map_layer(design, candidate, encoder, layer, {.list = list});
      shapes.push_back(to_json(mapping, mapping.best.empty() ? nullptr : &mapping.best.front()));
      progress.advance();
    }
    return {{"status", "mapped"},
            {"mapspace", design.mapspace},
            {"tile", {{"k", encoder.tile().k}, {"n", encoder.tile().n}}},
            {"shapes", std::move(shapes)}};
  } catch (const Rejected& rejected) {
    return {{"status", "rejected"},
            {"gate", rejected.gate.empty() ? gate : rejected.gate},
            {"reason", rejected.what()}};
  }
}

}  // namespace tandem

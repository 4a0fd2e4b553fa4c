// The trips of a loop in order, each one shared among a cluster by its timetable. Every trip has
// the same exchanges, so the plan holds, and the scorer schedules, only one.
#include <algorithm>

#include "grid/optimize/mapping_search.h"
#include "grid/optimize/way.h"

namespace tandem::grid::plan {
namespace {

/// Adds a loop to a plan under one timetable.
class LoopWriter {
 public:
  LoopWriter(const LoopBody& body, const Cluster& cluster, const Timetable& timetable,
             Assembly& assembly)
      : body_(body), cluster_(cluster), timetable_(timetable), assembly_(assembly) {}

  void write() {
    for (size_t tile = 0; tile < kMostClusterTiles; ++tile) {
      if (timetable_.words_on[tile] > 0)
        assembly_.reserve(cluster_[tile], timetable_.words_on[tile]);
    }
    reserve_slots();
    std::vector<Demand> demands = demands_of_cluster();
    demands.append_range(demands_of_slots());
    assembly_.deliver(demands);

    std::vector<Phase> phases;
    for (const Step& step : timetable_.steps) {
      phases.append_range(exchanges_of(step));
      phases.push_back({compute_of(step)});
    }
    phases.append_range(stores());
    for (size_t level = body_.counts.size(); level-- > 0;) {
      Phase loop{Repeat{body_.counts[level], std::exchange(phases, {})}};
      phases.push_back(std::move(loop));
    }
    for (Phase& phase : phases) assembly_.add(std::move(phase));
    settle_results();
  }

 private:
  /// A stream word, and the tile that has its slots.
  struct Stored {
    const Stream* stream = nullptr;
    const StreamWord* word = nullptr;
    Tile tile;
  };

  using Channel = std::tuple<Tile, Tile, const Stream*>;

  [[nodiscard]] Int word_of(WordId id) const { return body_.uses[id].word; }

  /// Stream words are the last of the body's words, stream after stream.
  void reserve_slots() {
    auto id = static_cast<WordId>(
        std::ranges::lower_bound(body_.uses, body_.first_buffer, {}, &Use::word) -
        body_.uses.begin());
    for (const Stream& stream : body_.streams) {
      for (const StreamWord& word : stream.words) {
        const Tile user = cluster_[timetable_.users[id].first()];
        stored_[id++] = {&stream, &word, assembly_.reserve_near(user, std::ssize(stream.offsets))};
      }
    }
  }

  /// A word that the loop changes starts where a trip would have left it.
  [[nodiscard]] std::vector<Demand> demands_of_cluster() const {
    std::map<TileSet, std::vector<Int>> wanted;
    for (WordId id = 0; id < body_.uses.size() && word_of(id) < body_.first_buffer; ++id) {
      const Use& use = body_.uses[id];
      if (!use.exposed) continue;
      wanted[use.written ? timetable_.last_writers[id] : timetable_.users[id]].push_back(use.word);
    }
    std::vector<Demand> demands;
    demands.reserve(wanted.size());
    for (auto& [tiles, words] : wanted)
      demands.push_back({cluster_.tiles_in(tiles), std::move(words)});
    return demands;
  }

  [[nodiscard]] std::vector<Demand> demands_of_slots() const {
    std::map<Tile, Demand> by_tile;
    for (const auto& [id, stored] : stored_) {
      if (!stored.word->loads) continue;
      Demand& demand = by_tile[stored.tile];
      demand.tiles = {stored.tile};
      for (Int slot = stored.word->first_slot; const Int offset : stored.stream->offsets) {
        demand.words.push_back(stored.word->first_word + offset);
        demand.addresses.push_back(slot++);
      }
    }
    std::vector<Demand> demands;
    demands.reserve(by_tile.size());
    for (auto& [tile, demand] : by_tile) demands.push_back(std::move(demand));
    return demands;
  }

  [[nodiscard]] std::vector<Phase> exchanges_of(const Step& step) const {
    std::vector<Delivery> deliveries;
    for (auto [flow, ids] : step.flows) {
      const auto& [holders, needers] = flow;
      std::ranges::sort(ids);
      std::map<std::pair<Tile, const Stream*>, Delivery> by_source;
      const Tile supplier =
          holders.empty() ? Tile{} : cluster_[cluster_.supplier(holders, needers)];
      for (const WordId id : ids) {
        const Stored source = holders.empty() ? stored_.at(id) : Stored{.tile = supplier};
        Delivery& delivery = by_source[{source.tile, source.stream}];
        delivery.read.push_back(source.word ? source.word->first_slot : word_of(id));
        delivery.write.push_back(word_of(id));
      }
      for (auto& [source, delivery] : by_source) {
        delivery.from = source.first;
        delivery.to = cluster_.tiles_in(needers);
        if (source.second) delivery.read_strides = source.second->slot_strides;
        deliveries.push_back(std::move(delivery));
      }
    }
    return route(std::move(deliveries));
  }

  [[nodiscard]] Compute compute_of(const Step& step) const {
    std::vector<std::vector<Task>> tasks_on(kMostClusterTiles);
    for (const Part& part : step.parts) {
      const std::vector<Run>& trips = part.slice->trips;
      const size_t kernel = assembly_.kernel(alone(body_.code[part.slice->statement]));
      part.tiles.for_each([&](size_t tile) {
        std::vector<Task>& tasks = tasks_on[tile];
        if (!tasks.empty() && tasks.back().kernel == kernel && trips.size() == 1 &&
            tasks.back().trips[0].last() + 1 == trips[0].first) {
          tasks.back().trips[0].count += trips[0].count;
        } else {
          tasks.push_back({cluster_[tile], kernel, trips});
        }
      });
    }
    Compute compute;
    for (const std::vector<Task>& tasks : tasks_on) compute.tasks.append_range(tasks);
    return compute;
  }

  [[nodiscard]] std::vector<Phase> stores() const {
    std::map<Channel, Delivery> by_channel;
    for (const auto& [id, stored] : stored_) {
      if (!stored.word->stores) continue;
      const Tile writer = cluster_[timetable_.last_writers[id].first()];
      const Delivery empty{
          .from = writer, .to = {stored.tile}, .write_strides = stored.stream->slot_strides};
      Delivery& delivery =
          by_channel.try_emplace({writer, stored.tile, stored.stream}, empty).first->second;
      delivery.read.push_back(stored.word->buffer);
      delivery.write.push_back(stored.word->first_slot);
    }
    std::vector<Delivery> deliveries;
    deliveries.reserve(by_channel.size());
    for (auto& [channel, delivery] : by_channel) deliveries.push_back(std::move(delivery));
    return route(std::move(deliveries));
  }

  void settle_results() {
    for (WordId id = 0; id < body_.uses.size() && word_of(id) < body_.first_buffer; ++id) {
      if (!body_.uses[id].written) continue;
      assembly_.settle(word_of(id), cluster_[timetable_.last_writers[id].first()], word_of(id));
    }
    for (const auto& [id, stored] : stored_) {
      if (!stored.word->stores) continue;
      for (Int slot = stored.word->first_slot; const Int offset : stored.stream->offsets) {
        assembly_.settle(stored.word->first_word + offset, stored.tile, slot++);
      }
    }
  }

  const LoopBody& body_;
  const Cluster& cluster_;
  const Timetable& timetable_;
  Assembly& assembly_;
  std::map<WordId, Stored> stored_;
};

class Lockstep : public Way {
 public:
  Lockstep(const Piece& piece, LoopBody body, Tile centre, Int effort)
      : piece_(piece), body_(std::move(body)) {
    for (const Statement& statement : body_.code) freedoms_.push_back(freedom_of(statement));
    for (const Int count : body_.counts) trips_ *= static_cast<double>(count);
    choices_ = search_mappings(body_, freedoms_, centre, effort);
  }

  [[nodiscard]] bool fits() const { return !choices_.empty(); }

  [[nodiscard]] std::vector<Estimate> estimates(const Assembly& assembly) const override {
    const Estimate before = gathering(piece_.uses, assembly);
    std::vector<Estimate> result;
    for (const MappingChoice& choice : choices_) {
      // Handing the constants round a cluster is what makes a short loop not worth it.
      const auto tiles = static_cast<double>(choice.tiles - 1);
      result.push_back(before + choice.trip * trips_ + Estimate{tiles * kLinkFj, tiles});
    }
    return result;
  }

  [[nodiscard]] double fewest_cycles() const override {
    return choices_.back().trip.cycles * trips_;
  }

  void add_to(Assembly& assembly, size_t choice) const override {
    Timetabler timetabler(body_, freedoms_, Cluster(assembly.centre(), choices_[choice].tiles));
    const Timetable timetable = timetabler.make(choices_[choice].mapping);
    LoopWriter(body_, timetabler.cluster(), timetable, assembly).write();
  }

 private:
  const Piece& piece_;
  LoopBody body_;
  std::vector<Freedom> freedoms_;
  std::vector<MappingChoice> choices_;  // from the slowest to the fastest
  double trips_ = 1;
};

/// Cuts up the loops that can be neither split nor held by one tile, so that their stretches can
/// take turns on several.
Code with_long_chains_cut(Code code) {
  constexpr size_t kMostStatements = 256;
  for (size_t at = 0, most = code.size() + kMostStatements;
       at < code.size() && code.size() < most;) {
    const auto is_chain = [&] {
      const Freedom freedom = freedom_of(code[at]);
      return freedom.outer * freedom.inner == 1;
    };
    if (code[at].is_loop() && AccessMap(alone(code[at])).uses().size() > kTileWords / 2 &&
        is_chain()) {
      const Code halves = halves_of(code[at]);
      code.insert_range(code.erase(code.begin() + static_cast<std::ptrdiff_t>(at)), halves);
    } else {
      ++at;
    }
  }
  return code;
}

}  // namespace

std::unique_ptr<Way> in_lockstep(const Piece& piece, LoopBody body, Tile centre, Int effort) {
  body.code = with_long_chains_cut(std::move(body.code));
  auto lockstep = std::make_unique<Lockstep>(piece, std::move(body), centre, effort);
  return lockstep->fits() ? std::move(lockstep) : nullptr;
}

}  // namespace tandem::grid::plan

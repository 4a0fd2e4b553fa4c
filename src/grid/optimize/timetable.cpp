#include "grid/optimize/timetable.h"

#include <ranges>

#include "grid/optimize/dependence.h"

namespace tandem::grid::plan {
namespace {

/// Listing a word for a slice takes about as long as looking at this many.
constexpr Int kListingWork = 4;

Run block_of(Int count, Int block, Int blocks) {
  const Int first = count / blocks * block + std::min(block, count % blocks);
  return {.first = first, .count = count / blocks + (block < count % blocks ? 1 : 0)};
}

/// Follows which tiles have a current copy of each word through one trip, and cuts it into steps.
class Dataflow {
 public:
  Dataflow(const LoopBody& body, Timetable& timetable)
      : timetable_(timetable), words_(body.uses.size()) {
    for (size_t id = 0; id < words_.size(); ++id) {
      const bool streamed = body.uses[id].word >= body.first_buffer;
      words_[id].is_constant = !streamed && !body.uses[id].written;
      if (!streamed) words_[id].holders = timetable.last_writers[id];
    }
  }

  /// The parts of one statement. None of them reads what another writes.
  void add(std::span<const Part> parts) {
    if (timetable_.steps.empty() || needs_word_of_this_step(parts)) {
      close_step();
      timetable_.steps.emplace_back();
    }
    for (const Part& part : parts) {
      for (const WordId id : part.slice->reads) request(id, lacking(id, part));
    }
    for (const Part& part : parts) {
      for (const WordId id : part.slice->writes) {
        words_[id].holders = part.tiles;
        words_[id].written_in = timetable_.steps.size();
      }
      timetable_.steps.back().parts.push_back(part);
    }
  }

  void close_step() {
    std::vector<WordId>* list = nullptr;
    for (size_t index = 0; index < requests_.size(); ++index) {
      const auto& [id, flow] = requests_[index];
      if (index == 0 || flow != requests_[index - 1].second) {
        list = &timetable_.steps.back().flows[flow];
      }
      list->push_back(id);
    }
    requests_.clear();
  }

 private:
  struct WordState {
    TileSet holders;
    size_t written_in = 0;  // a step, counted from 1
    size_t request = 0;
    bool is_constant = false;  // and so given to all its readers before the loop
  };

  [[nodiscard]] TileSet lacking(WordId id, const Part& part) const {
    return words_[id].is_constant ? TileSet() : part.tiles.without(words_[id].holders);
  }

  [[nodiscard]] bool needs_word_of_this_step(std::span<const Part> parts) const {
    return std::ranges::any_of(parts, [&](const Part& part) {
      return std::ranges::any_of(part.slice->reads, [&](WordId id) {
        return words_[id].written_in == timetable_.steps.size() && !lacking(id, part).empty();
      });
    });
  }

  void request(WordId id, const TileSet& needers) {
    if (needers.empty()) return;
    WordState& word = words_[id];
    if (word.request >= requests_.size() || requests_[word.request].first != id) {
      word.request = requests_.size();
      requests_.push_back({id, {word.holders, {}}});
    }
    requests_[word.request].second.second |= needers;
    word.holders |= needers;
  }

  Timetable& timetable_;
  std::vector<WordState> words_;
  std::vector<std::pair<WordId, Flow>> requests_;  // of the open step
};

void count_words_on_tiles(Timetable& timetable) {
  const std::vector<TileSet>& users = timetable.users;
  for (size_t first = 0, end = 0; first < users.size(); first = end) {
    while (end < users.size() && users[end] == users[first]) ++end;
    users[first].for_each([&](size_t tile) { timetable.words_on[tile] += Int(end - first); });
  }
}

}  // namespace

Freedom freedom_of(const Statement& statement) {
  Freedom freedom{.accesses = work_of(alone(statement)).accesses};
  const std::vector<Int> nest = perfect_nest(alone(statement));
  if (nest.empty()) return freedom;
  const AccessMap map(alone(statement));
  if (trips_are_independent(map, 0)) freedom.outer = nest[0];
  if (nest.size() > 1 && trips_are_independent(map, 1)) freedom.inner = nest[1];
  return freedom;
}

Timetabler::Timetabler(const LoopBody& body, std::span<const Freedom> freedoms, Cluster cluster)
    : body_(body), freedoms_(freedoms), cluster_(std::move(cluster)) {
  for (const Statement& statement : body.code) maps_.emplace_back(alone(statement));
  arrays_.assign_range(AccessMap(body.code).arrays());
  for (const Hull& array : arrays_) {
    array_origins_.push_back(std::ssize(ids_) - array.low);
    ids_.resize(ids_.size() + array.size());
  }
  for (WordId id = 0; id < body.uses.size(); ++id) {
    const Int word = body.uses[id].word;
    ids_[array_origins_[index_of(arrays_, word)] + word] = id;
  }
}

const Slice& Timetabler::slice(size_t statement, const std::vector<Run>& trips) {
  const auto [entry, is_new] = slices_.try_emplace({statement, trips});
  Slice& slice = entry->second;
  if (!is_new) return slice;
  slice = {.statement = statement, .trips = trips};
  size_t array = 0;
  for (const Use& use : maps_[statement].uses(trips)) {
    if (!arrays_[array].meets({use.word, use.word})) array = index_of(arrays_, use.word);
    const WordId id = ids_[array_origins_[array] + use.word];
    if (use.exposed) slice.reads.push_back(id);
    if (use.written) slice.writes.push_back(id);
    slice.counts.emplace_back(id, static_cast<float>(use.count));
    slice.accesses += static_cast<double>(use.count);
  }
  work_ += kListingWork * maps_[statement].points(trips);
  return slice;
}

std::vector<Part> Timetabler::split(size_t statement, const Assignment& assignment) {
  const std::vector<Int> nest = perfect_nest(alone(body_.code[statement]));
  const Int rows = std::min(assignment.outer, freedoms_[statement].outer);
  const Int columns = std::min(assignment.inner, freedoms_[statement].inner);
  std::vector<Part> parts;
  for (const size_t tile : cluster_.arrange(static_cast<int>(rows), static_cast<int>(columns))) {
    std::vector<Run> trips;
    if (rows * columns > 1) trips.push_back(block_of(nest[0], std::ssize(parts) / columns, rows));
    if (columns > 1) trips.push_back(block_of(nest[1], std::ssize(parts) % columns, columns));
    parts.push_back({&slice(statement, trips), TileSet(tile)});
  }
  return parts;
}

std::vector<Part> Timetabler::follow(size_t statement, std::vector<TileSet>& readers) {
  const Int trips = freedoms_[statement].outer;
  std::vector<Part> parts(trips);
  for (Int trip = trips; trip-- > 0;) {
    Part& part = parts[trip];
    part.slice = &slice(statement, trips > 1 ? Runs{{.first = trip}} : Runs{});
    for (const WordId id : part.slice->writes) part.tiles |= std::exchange(readers[id], {});
    if (part.tiles.empty()) part.tiles = TileSet(0);
  }
  return parts;
}

/// Goes backwards, so that a statement's readers have their tiles before it needs to know them.
std::vector<std::vector<Part>> Timetabler::parts_of(const Mapping& mapping) {
  std::vector<std::vector<Part>> all(mapping.size());
  std::vector<TileSet> readers(body_.uses.size());
  Loads loads{};
  for (size_t statement = mapping.size(); statement-- > 0;) {
    std::vector<Part>& parts = all[statement];
    if (mapping[statement].kind == Assignment::Kind::split) {
      parts = split(statement, mapping[statement]);
    } else if (mapping[statement].kind == Assignment::Kind::follow) {
      parts = follow(statement, readers);
    } else {
      const auto idlest = std::min_element(loads.begin(), loads.begin() + cluster_.size());
      parts = {{&slice(statement, {}), TileSet(idlest - loads.begin())}};
    }
    for (const Part& part : parts) {
      for (const WordId id : part.slice->writes) readers[id] = {};
    }
    for (const Part& part : parts) {
      for (const WordId id : part.slice->reads) readers[id] |= part.tiles;
      part.tiles.for_each([&](size_t tile) { loads[tile] += part.slice->accesses; });
    }
  }
  return all;
}

Timetable Timetabler::make(const Mapping& mapping) {
  constexpr Int kWorkOfAPart = 16;
  const std::vector<std::vector<Part>> statements = parts_of(mapping);
  Timetable timetable;
  timetable.last_writers.resize(body_.uses.size());
  timetable.users.resize(body_.uses.size());
  for (const Part& part : std::views::join(statements)) {
    for (const WordId id : part.slice->writes) timetable.last_writers[id] = part.tiles;
    for (const auto& [id, count] : part.slice->counts) timetable.users[id] |= part.tiles;
    work_ += std::ssize(part.slice->counts) + kWorkOfAPart;
  }
  count_words_on_tiles(timetable);
  Dataflow dataflow(body_, timetable);
  for (const std::vector<Part>& parts : statements) dataflow.add(parts);
  dataflow.close_step();
  timetable.work = std::exchange(work_, 0) + 2 * std::ssize(body_.uses);
  return timetable;
}

}  // namespace tandem::grid::plan

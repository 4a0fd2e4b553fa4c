#include "grid/optimize/distribute.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "grid/optimize/dependence.h"

namespace tandem::grid::plan {
namespace {

/// The part that is freed has at least this many times the accesses of the rest, and of the copies
/// that join the two.
constexpr Int kLeastRatio = 3;

constexpr Int kMostKeptWords = Int{1} << 22;

/// A loop's state is listed ahead if it has so few words, and takes so small a part of the work.
constexpr size_t kMostStateWords = 64;
constexpr Int kLeastStateRatio = 8;

/// For each array that is carried or mixed, the statements from its first use to its last.
/// The body must not be cut inside one.
std::vector<Hull> tied_statements(CodeView body, std::span<const Hull> arrays,
                                  std::span<const Sharing> sharing) {
  std::map<size_t, Hull> spans;
  for (Int index = 0; index < std::ssize(body); ++index) {
    for_each_operand(alone(body[index]), [&](const Address& address, auto) {
      const size_t array = index_of(arrays, address.word);
      if (sharing[array] != Sharing::carried && sharing[array] != Sharing::mixed) return;
      spans.try_emplace(array, Hull{index, index}).first->second.high = index;
    });
  }
  std::vector<Hull> tied;
  tied.reserve(spans.size());
  for (const auto& [array, span] : spans) tied.push_back(span);
  return merged(std::move(tied));
}

/// The statements before the heaviest stretch that is not tied, that stretch, and those after it.
std::array<CodeView, 3> sections_of(CodeView body, std::vector<Hull> tied) {
  tied.push_back({std::ssize(body), std::ssize(body)});
  CodeView heaviest = body.first(0);
  for (Int first = 0; const Hull& next : tied) {
    const CodeView stretch = body.subspan(first, next.low - first);
    if (work_of(stretch).accesses > work_of(heaviest).accesses) heaviest = stretch;
    first = next.high + 1;
  }
  return {CodeView(body.begin(), heaviest.begin()), heaviest, CodeView(heaviest.end(), body.end())};
}

/// Copies `words` to or from a row of new words for each trip of the enclosing loop.
Code copies(std::span<const Int> words, Int first_kept, bool saves) {
  Code code;
  for (Int next = first_kept; const Run& run : runs_of(words)) {
    Address own{run.first, {0, run.stride}};
    Address kept{next, {std::ssize(words), 1}};
    if (run.count == 1) {
      own.strides.clear();
      kept.strides.pop_back();
    }
    Statement copy = saves ? copy_of(kept, own) : copy_of(own, kept);
    code.push_back(run.count == 1 ? std::move(copy) : loop_of(run.count, {std::move(copy)}));
    next += run.count;
  }
  return code;
}

/// The private words that one section writes and a later one reads, by those two sections.
using Handovers = std::map<std::pair<size_t, size_t>, std::vector<Int>>;

Handovers handovers_of(const Statement& loop, std::span<const CodeView> sections,
                       std::span<const Hull> arrays, std::span<const Sharing> sharing) {
  Handovers handovers;
  std::map<Int, size_t> writers;
  for (size_t section = 0; section < sections.size(); ++section) {
    const Statement part = loop_of(loop.count, Code(std::from_range, sections[section]));
    for (const Use& use : AccessMap(body_at(part, 0)).uses()) {
      if (sharing[index_of(arrays, use.word)] != Sharing::scratch) continue;
      if (use.exposed && writers.contains(use.word)) {
        handovers[{writers[use.word], section}].push_back(use.word);
      }
      if (use.written) writers[use.word] = section;
    }
  }
  return handovers;
}

/// Words that pass from trip to trip, and the statements that are enough to work them out.
struct Recurrence {
  std::set<Int> state;
  std::vector<size_t> statements;  // the last first
  Int accesses = 0;                // of a trip, with those that save and restore the state
};

/// Follows words back through a loop's body.
class Slicer {
 public:
  Slicer(const Statement& loop, const AccessMap& map)
      : trip_(body_at(loop, 0)), arrays_(map.arrays()), varies_(arrays_.size()) {
    std::vector<bool> moves(arrays_.size());
    for (const Access& access : map.accesses()) {
      if (access.stride(0) != 0) moves[access.array] = true;
    }
    for (const Access& access : map.accesses()) {
      if (access.writes && moves[access.array]) varies_[access.array] = true;
    }
    for (const Use& use : AccessMap(trip_).uses()) {
      if (use.exposed && use.written && !varies(use.word)) carried_.insert(use.word);
    }
  }

  [[nodiscard]] const std::set<Int>& carried() const { return carried_; }

  /// The least one that holds `state`, unless it is too large or touches the trips' own results.
  [[nodiscard]] std::optional<Recurrence> recurrence_of(const std::set<Int>& state) {
    Recurrence found{.state = state};
    std::set<Int> live = state;
    for (size_t index = trip_.size(); index-- > 0;) {
      const std::vector<Use>& uses = uses_of(index);
      const auto is_needed = [&](const Use& use) { return use.written && live.contains(use.word); };
      if (std::ranges::none_of(uses, is_needed)) continue;
      found.statements.push_back(index);
      found.accesses += work_of(alone(trip_[index])).accesses;
      if (found.accesses > most_accesses_) return std::nullopt;
      for (const Use& use : uses) {
        if (varies(use.word)) return std::nullopt;
        if (carried_.contains(use.word)) found.state.insert(use.word);
        live.erase(use.word);
        if (use.exposed) live.insert(use.word);
      }
    }
    found.accesses += 4 * std::ssize(state);
    if (found.state.size() > kMostStateWords || found.accesses > most_accesses_)
      return std::nullopt;
    return found.state == state ? found : recurrence_of(found.state);
  }

 private:
  [[nodiscard]] bool varies(Int word) const { return varies_[index_of(arrays_, word)]; }

  const std::vector<Use>& uses_of(size_t statement) {
    const auto [entry, is_new] = uses_.try_emplace(statement);
    if (is_new) entry->second = AccessMap(alone(trip_[statement])).uses();
    return entry->second;
  }

  Code trip_;
  Int most_accesses_ = work_of(trip_).accesses / kLeastStateRatio;
  std::span<const Hull> arrays_;
  std::vector<bool> varies_;  // of each array: it is written, and some operand moves through it
  std::set<Int> carried_;
  std::map<size_t, std::vector<Use>> uses_;
};

}  // namespace

std::optional<Code> distributed(const Statement& loop, const AccessMap& map, Int& words) {
  const std::vector<Sharing> sharing = sharing_of(map, 0);
  const auto sections = sections_of(loop.body, tied_statements(loop.body, map.arrays(), sharing));
  const Int freed = work_of(sections[1]).accesses;
  Int rest = work_of(loop.body).accesses - freed;
  if (rest == 0 || freed < kLeastRatio * rest) return std::nullopt;

  std::array<Code, 3> bodies;
  for (size_t section = 0; section < bodies.size(); ++section) {
    bodies[section].assign_range(sections[section]);
  }
  Int end = words;
  for (auto& [between, passed] : handovers_of(loop, sections, map.arrays(), sharing)) {
    rest += 4 * std::ssize(passed);  // two copies of each
    if (freed < kLeastRatio * rest) return std::nullopt;
    if (loop.count > (words + kMostKeptWords - end) / std::ssize(passed)) return std::nullopt;
    std::ranges::sort(passed);
    Code& reader = bodies[between.second];
    bodies[between.first].append_range(copies(passed, end, true));
    reader.insert_range(reader.begin(), copies(passed, end, false));
    end += loop.count * std::ssize(passed);
  }
  Code code;
  for (Code& body : bodies) {
    if (!body.empty()) code.push_back(loop_of(loop.count, std::move(body)));
  }
  words = end;
  return code;
}

std::optional<Code> with_state_listed(const Statement& loop, const AccessMap& map, Int& words) {
  Slicer slicer(loop, map);
  if (slicer.carried().size() > kMostStateWords) return std::nullopt;
  Recurrence cheap;
  for (const Int word : slicer.carried()) {
    std::set<Int> state = cheap.state;
    if (state.insert(word).second) cheap = slicer.recurrence_of(state).value_or(cheap);
  }
  const std::vector<Int> state(std::from_range, cheap.state);
  if (state.empty() || loop.count > kMostKeptWords / std::ssize(state)) return std::nullopt;
  Code listing = copies(state, words, true);
  for (const size_t index : std::views::reverse(cheap.statements)) {
    listing.push_back(loop.body[index]);
  }
  Code freed = copies(state, words, false);
  freed.append_range(loop.body);
  words += loop.count * std::ssize(state);
  return Code{loop_of(loop.count, std::move(listing)), loop_of(loop.count, std::move(freed))};
}

}  // namespace tandem::grid::plan
